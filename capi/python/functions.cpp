#include "functions.hpp"

#include <span>

#include "decoder.hpp"
#include "encoder.hpp"
#include "input.hpp"
#include "refusal.hpp"

namespace bxm_canon {
namespace {

using Digest = std::array<uint8_t, 32>;
using Fingerprint = std::array<uint8_t, 16>;

// Python's public parser takes only a tuple and a dict.
PyObject* parse_in_full(const Call& call, const char* format, std::array<const char*, 3> names,
                        void* second) {
  const Ref positional = own(PyTuple_New(call.positional));
  for (Py_ssize_t i = 0; i < call.positional; ++i) {
    PyTuple_SET_ITEM(positional.get(), i, Py_NewRef(call.arguments[i]));
  }
  const Ref keywords = own(PyDict_New());
  for (Py_ssize_t i = 0; call.keywords != nullptr && i < PyTuple_GET_SIZE(call.keywords); ++i) {
    PyObject* const name = PyTuple_GET_ITEM(call.keywords, i);
    if (PyDict_SetItem(keywords.get(), name, call.arguments[call.positional + i]) != 0) {
      throw Raised();
    }
  }
  PyObject* first = nullptr;
  if (!PyArg_ParseTupleAndKeywords(positional.get(), keywords.get(), format,
                                   const_cast<char**>(names.data()), &first, second)) {
    throw Raised();
  }
  return first;
}

// Returns the first argument, and stores the second if it was given. The format and the names are
// as for PyArg_ParseTupleAndKeywords.
PyObject* parse(const Call& call, const char* format, const char* first_name,
                const char* second_name = nullptr, void* second = nullptr) {
  const bool needs_two = format[1] == 'O';
  if (call.positional == 1 && call.keywords == nullptr && !needs_two) return call.arguments[0];
  return parse_in_full(call, format, {first_name, second_name, nullptr}, second);
}

std::string_view chars_of(canon_bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data), bytes.size};
}

Ref bytes_of(canon_bytes bytes) {
  return own(PyBytes_FromStringAndSize(chars_of(bytes).data(), std::ssize(chars_of(bytes))));
}

Ref str_of(canon_bytes text) { return own(new_string(text.data, text.size)); }

template <size_t Size>
Ref hex_of(const std::array<uint8_t, Size>& sum) {
  // A str has room for the NUL after it.
  Ref text = own(PyUnicode_New(2 * Size, 127));
  canon_hex(sum.data(), Size, ascii_of(text.get()));
  return text;
}

template <class Items, class Convert>
Ref list_of(const Items& items, Convert convert) {
  Ref list = own(PyList_New(std::ssize(items)));
  Py_ssize_t index = 0;
  for (const auto& item : items) PyList_SET_ITEM(list.get(), index++, convert(item).release());
  return list;
}

// Runs `job(&error)`, a call of the library on `input`.
template <class Job>
void run(std::string_view input, Job job) {
  canon_error error{};
  if (unlocked(input.size(), [&] { return job(&error); }) != CANON_OK) refuse(error, input);
}

// For a call that can only run out of memory.
template <class Job>
void run_unrefused(size_t size, Job job) {
  if (unlocked(size, job) != CANON_OK) throw std::bad_alloc();
}

// `conversion` is canon_from_text, canon_to_text or canon_format.
template <class Conversion>
canon_bytes convert(Scratch& scratch, Conversion conversion, std::string_view input,
                    uint32_t flags) {
  canon_bytes out{};
  run(input, [&](canon_error* error) {
    return conversion(scratch.context(), input.data(), input.size(), flags, &out, error);
  });
  scratch.used_for(out.size);
  return out;
}

canon_bytes finish(Scratch& scratch, size_t size) {
  canon_bytes document{};
  run_unrefused(size, [&] { return canon_writer_finish(scratch.writer(), &document); });
  return document;
}

// `checksum` is canon_hash or canon_fingerprint.
template <class Checksum>
canon_status sum_without(Checksum checksum, const Scratch& scratch, std::string_view data,
                         const Paths& paths, uint8_t* sum, canon_error* error) {
  if (paths.empty()) return checksum(data.data(), data.size(), sum, error);
  canon_bytes rest{};
  const canon_status status = canon_without(scratch.context(), data.data(), data.size(),
                                            paths.data(), paths.size(), &rest, error);
  return status == CANON_OK ? checksum(rest.data, rest.size, sum, error) : status;
}

canon_status hash_text_without(const Scratch& scratch, std::string_view text, const Paths& paths,
                               Digest& digest, canon_error* error) {
  if (paths.empty()) {
    return canon_hash_text(scratch.context(), text.data(), text.size(), 0, digest.data(), error);
  }
  canon_bytes whole{};
  const canon_status status =
      canon_from_text(scratch.context(), text.data(), text.size(), 0, &whole, error);
  if (status != CANON_OK) return status;
  return sum_without(canon_hash, scratch, chars_of(whole), paths, digest.data(), error);
}

template <class Sum, class Checksum>
Ref sum_of_data(const Call& call, const char* format, Checksum checksum) {
  PyObject* without = nullptr;
  const Input data = Input::of_data(parse(call, format, "data", "without", &without));
  const auto scratch = call.state.scratch.lend(without != nullptr ? data.size() : 0);
  const Paths paths(without, scratch->context());
  Sum sum;
  run(data, [&](canon_error* error) {
    return sum_without(checksum, *scratch, data, paths, sum.data(), error);
  });
  return hex_of(sum);
}

canon_view view_of_text(Scratch& scratch, std::string_view text) {
  const canon_bytes data = convert(scratch, canon_from_text, text, 0);
  canon_view view{};
  run_unrefused(data.size, [&] { return canon_view_of(data.data, data.size, &view, nullptr); });
  return view;
}

}  // namespace

Ref encode(const Call& call) {
  PyObject* const value = parse(call, "O:encode", "obj");
  const auto scratch = call.state.scratch.lend(0);
  return bytes_of(finish(*scratch, write_value(value, *scratch)));
}

Ref decode(const Call& call) {
  return read_value(Input::of_data(parse(call, "O:decode", "data")), call.state.keys);
}

Ref check(const Call& call) {
  const Input data = Input::of_data(parse(call, "O:check", "data"));
  run(data, [&](canon_error* error) { return canon_check(data.data(), data.size(), error); });
  return share(Py_None);
}

Ref is_canonical(const Call& call) {
  const Input data = Input::of_data(parse(call, "O:is_canonical", "data"));
  const auto job = [&] { return canon_check(data.data(), data.size(), nullptr); };
  return share(unlocked(data.size(), job) == CANON_OK ? Py_True : Py_False);
}

Ref from_text(const Call& call) {
  const Input text = Input::of_text(parse(call, "O:from_text", "text"));
  const auto scratch = call.state.scratch.lend(text.size());
  return bytes_of(convert(*scratch, canon_from_text, text, 0));
}

Ref to_text(const Call& call) {
  int pretty = 0;
  const Input data = Input::of_data(parse(call, "O|p:to_text", "data", "pretty", &pretty));
  const auto scratch = call.state.scratch.lend(data.size());
  return str_of(convert(*scratch, canon_to_text, data, pretty ? CANON_PRETTY : 0));
}

Ref fmt(const Call& call) {
  int pretty = 0;
  const Input text = Input::of_text(parse(call, "O|p:fmt", "text", "pretty", &pretty));
  const auto scratch = call.state.scratch.lend(text.size());
  return str_of(convert(*scratch, canon_format, text, pretty ? CANON_PRETTY : 0));
}

Ref jcs(const Call& call) {
  int round = 0;
  const Input text = Input::of_text(parse(call, "O|$p:jcs", "text", "round_ints", &round));
  const auto scratch = call.state.scratch.lend(text.size());
  const uint32_t flags = CANON_JCS | (round ? CANON_ROUND_INTS : 0);
  return bytes_of(convert(*scratch, canon_format, text, flags));
}

Ref diff_text(const Call& call) {
  PyObject* second = nullptr;
  const Input a = Input::of_text(parse(call, "OO:diff_text", "a", "b", &second));
  const Input b = Input::of_text(second);
  const auto scratch = call.state.scratch.lend(a.size() + b.size());
  const auto other = call.state.scratch.lend(b.size());
  const canon_view before = view_of_text(*scratch, a);
  const canon_view after = view_of_text(*other, b);
  const canon_change* changes = nullptr;
  size_t count = 0;
  run_unrefused(before.size + after.size,
                [&] { return canon_diff(scratch->context(), &before, &after, &changes, &count); });
  size_t size = 0;
  return list_of(std::span(changes, count), [&](const canon_change& change) {
    scratch->used_for(size += sizeof change + std::strlen(change.line));
    return own(PyUnicode_FromString(change.line));
  });
}

Ref hash(const Call& call) { return sum_of_data<Digest>(call, "O|$O:hash", canon_hash); }

Ref fingerprint(const Call& call) {
  return sum_of_data<Fingerprint>(call, "O|$O:fingerprint", canon_fingerprint);
}

Ref hash_value(const Call& call) {
  PyObject* without = nullptr;
  PyObject* const value = parse(call, "O|$O:hash_value", "obj", "without", &without);
  const auto scratch = call.state.scratch.lend(0);
  const Paths paths(without, scratch->context());
  const size_t size = write_value(value, *scratch);
  Digest digest;
  if (paths.empty()) {
    run_unrefused(size, [&] { return canon_writer_hash(scratch->writer(), digest.data()); });
  } else {
    const std::string_view data = chars_of(finish(*scratch, size));
    run_unrefused(size, [&] {
      return sum_without(canon_hash, *scratch, data, paths, digest.data(), nullptr);
    });
  }
  return hex_of(digest);
}

Ref hash_text(const Call& call) {
  PyObject* without = nullptr;
  const Input text = Input::of_text(parse(call, "O|$O:hash_text", "text", "without", &without));
  const auto scratch = call.state.scratch.lend(text.size());
  const Paths paths(without, scratch->context());
  Digest digest;
  run(text,
      [&](canon_error* error) { return hash_text_without(*scratch, text, paths, digest, error); });
  return hex_of(digest);
}

Ref hash_lines(const Call& call) {
  PyObject* without = nullptr;
  const Input block = Input::of_text(parse(call, "O|$O:hash_lines", "text", "without", &without));
  const auto scratch = call.state.scratch.lend(0);
  const Paths paths(without, scratch->context());
  std::vector<Digest> digests;
  canon_bytes record{};
  canon_error error{};
  const canon_status status = unlocked(block.size(), [&] {
    canon_bytes rest{reinterpret_cast<const uint8_t*>(block.data()), block.size()};
    try {
      while (error.status == CANON_OK && canon_next_line(&rest, &record) == CANON_OK) {
        scratch->used_for(record.size);
        hash_text_without(*scratch, chars_of(record), paths, digests.emplace_back(), &error);
      }
    } catch (const std::bad_alloc&) {
      error.status = CANON_OUT_OF_MEMORY;
    }
    return error.status;
  });
  if (status != CANON_OK) refuse_record(error, chars_of(record), block);
  return list_of(digests, hex_of<sizeof(Digest)>);
}

}  // namespace bxm_canon
