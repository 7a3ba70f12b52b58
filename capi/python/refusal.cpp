#include "refusal.hpp"

#include <algorithm>

namespace bxm_canon {
namespace {

const char* code_of(canon_status status) {
  return CANON_IS_TEXT_STATUS(status) ? "text" : canon_status_name(status);
}

// What to write in Python instead. The library says only what is wrong.
const char* advice_for(canon_hint hint) {
  switch (hint) {
    case CANON_HINT_JSON_LINES: return "; for JSON Lines, use hash_lines or records";
    case CANON_HINT_TEXT_NOT_BYTES: return "; for JSON text, use loads, from_text or hash_text";
    case CANON_HINT_BYTES_NOT_TEXT: return "; for Canon bytes, use decode, to_text or hash";
    case CANON_HINT_COMPRESSED: return "; decompress it first, as with gzip.open";
    case CANON_HINT_ROUND_INTS: return "; round_ints=True allows that";
    default: return "";
  }
}

std::string message_of(const Refusal& refusal) {
  std::string text = code_of(refusal.status);
  if (refusal.offset >= 0) text += " at byte " + std::to_string(refusal.offset);
  text += ": " + refusal.cause + advice_for(refusal.hint);
  if (!refusal.path.empty()) text += " (at " + refusal.path + ")";
  if (refusal.line > 1) {
    text += ", line " + std::to_string(refusal.line) + ", column " + std::to_string(refusal.column);
  }
  return text;
}

Ref attributes_of(const char* code, const char* status, const Refusal& refusal) {
  return own(Py_BuildValue("{sssssnsssssnsn}", "code", code, "status", status, "offset",
                           refusal.offset, "cause", refusal.cause.c_str(), "path",
                           refusal.path.c_str(), "line", static_cast<Py_ssize_t>(refusal.line),
                           "column", static_cast<Py_ssize_t>(refusal.column)));
}

}  // namespace

Refusal explained(canon_error error, std::string_view input) {
  const Handle<canon_context> context(canon_context_new(), canon_context_free);
  if (error.status == CANON_OUT_OF_MEMORY || !context) throw std::bad_alloc();
  canon_explanation why{};
  must_fit(unlocked(error.offset, [&] {
    return canon_explain(context.get(), error, input.data(), input.size(), &why);
  }));
  canon_hint hint = CANON_HINT_NONE;
  must_fit(canon_explain_hint(error, input.data(), input.size(), &hint));
  const auto offset = static_cast<Py_ssize_t>(error.offset);
  return {error.status, why.cause, why.path, offset, why.line, why.column, hint};
}

void refuse(canon_error error, std::string_view input) { throw explained(error, input); }

void refuse_record(canon_error error, std::string_view record, std::string_view block,
                   Place start) {
  Refusal refusal = explained(error, record);
  const std::string_view before = block.substr(0, record.data() - block.data());
  const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  refusal.offset += start.offset + std::ssize(before);
  refusal.line = start.line + std::ranges::count(before, '\n');
  refusal.column = 1 + std::ranges::count_if(record.substr(0, error.offset), starts_character);
  if (refusal.hint == CANON_HINT_JSON_LINES) refusal.hint = CANON_HINT_NONE;
  throw Refusal(std::move(refusal));
}

Ref new_error_type() {
  return own(PyErr_NewExceptionWithDoc(
      "bxm_canon.CanonError",
      "Bytes, text or a value that Canon refuses.\n\n"
      "code names the fault, and is 'text' for all faults of text, which status tells apart.\n"
      "cause explains it. offset is its place in bytes (-1 if unknown), and path in the value.\n"
      "line and column count from 1; they are 0 unless the input is text.",
      PyExc_ValueError, attributes_of("", "", {CANON_OK, ""}).get()));
}

// An exception's __dict__ is pickled with it.
void set_error(PyObject* error_type, const Refusal& refusal) {
  const Ref error = own(PyObject_CallFunction(error_type, "s", message_of(refusal).c_str()));
  const Ref attributes =
      attributes_of(code_of(refusal.status), canon_status_name(refusal.status), refusal);
  if (PyObject_SetAttrString(error.get(), "__dict__", attributes.get()) == 0) {
    PyErr_SetObject(error_type, error.get());
  }
}

}  // namespace bxm_canon
