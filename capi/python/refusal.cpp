#include "refusal.hpp"

#include <algorithm>

#include "scratch.hpp"

namespace bxm_canon {
namespace {

Refusal explained(canon_error error, std::string_view input) {
  const Scratch scratch;
  canon_explanation why{};
  const auto explain = [&] {
    return canon_explain(scratch.context(), error, input.data(), input.size(), &why);
  };
  if (error.status == CANON_OUT_OF_MEMORY || unlocked(error.offset, explain) != CANON_OK) {
    throw std::bad_alloc();
  }
  const auto offset = static_cast<Py_ssize_t>(error.offset);
  return {error.status, why.cause, why.path, offset, why.line, why.column};
}

const char* code_of(canon_status status) {
  return CANON_IS_TEXT_STATUS(status) ? "text" : canon_status_name(status);
}

// The library's advice names options of the command.
const char* advice_for_python(std::string_view cause) {
  if (cause.ends_with("--round-ints allows that")) return "; in Python, pass round_ints=True";
  if (cause.ends_with("with --lines")) return "; in Python, use hash_lines";
  if (cause.ends_with("or --text")) return "; in Python, use from_text, fmt or hash_text";
  return "";
}

std::string message_of(const Refusal& refusal) {
  std::string text = code_of(refusal.status);
  if (refusal.offset >= 0) text += " at byte " + std::to_string(refusal.offset);
  text += ": " + refusal.cause + advice_for_python(refusal.cause);
  if (!refusal.path.empty()) text += " (at " + refusal.path + ")";
  if (refusal.line > 1) {
    text += ", line " + std::to_string(refusal.line) + ", column " + std::to_string(refusal.column);
  }
  return text;
}

Ref attributes_of(const char* code, const Refusal& refusal) {
  return own(Py_BuildValue("{sssnsssssnsn}", "code", code, "offset", refusal.offset, "cause",
                           refusal.cause.c_str(), "path", refusal.path.c_str(), "line",
                           static_cast<Py_ssize_t>(refusal.line), "column",
                           static_cast<Py_ssize_t>(refusal.column)));
}

}  // namespace

void refuse(canon_error error, std::string_view input) { throw explained(error, input); }

void refuse_record(canon_error error, std::string_view record, std::string_view block) {
  Refusal refusal = explained(error, record);
  const std::string_view before = block.substr(0, record.data() - block.data());
  const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  refusal.offset += std::ssize(before);
  refusal.line = 1 + std::ranges::count(before, '\n');
  refusal.column = 1 + std::ranges::count_if(record.substr(0, error.offset), starts_character);
  throw Refusal(std::move(refusal));
}

Ref new_error_type() {
  return own(PyErr_NewExceptionWithDoc(
      "bxm_canon.CanonError",
      "Bytes, text or a value that Canon refuses.\n\n"
      "code names the fault and cause explains it. offset is its place in bytes (-1 if unknown),\n"
      "and path in the value. line and column count from 1; they are 0 unless the input is text.",
      PyExc_ValueError, attributes_of("", {CANON_OK, ""}).get()));
}

// An exception's __dict__ is pickled with it.
void set_error(PyObject* error_type, const Refusal& refusal) {
  const Ref error = own(PyObject_CallFunction(error_type, "s", message_of(refusal).c_str()));
  const Ref attributes = attributes_of(code_of(refusal.status), refusal);
  if (PyObject_SetAttrString(error.get(), "__dict__", attributes.get()) == 0) {
    PyErr_SetObject(error_type, error.get());
  }
}

}  // namespace bxm_canon
