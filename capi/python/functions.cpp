#include "functions.hpp"

#include <vector>

#include "decoder.hpp"
#include "encoder.hpp"
#include "input.hpp"
#include "refusal.hpp"

namespace bxm_canon {
namespace {

using Digest = std::array<uint8_t, 32>;

// ---- Results

Ref bytes_of(canon_bytes bytes) {
  return own(PyBytes_FromStringAndSize(chars_of(bytes).data(), std::ssize(chars_of(bytes))));
}

Ref str_of(canon_bytes text) { return own(new_string(text.data, text.size)); }

Ref bool_of(bool truth) { return share(truth ? Py_True : Py_False); }

Ref spelled(std::span<const uint8_t> sum, Spelling spelling) {
  if (spelling == Spelling::raw) return bytes_of({sum.data(), sum.size()});
  // A str has room for the NUL after it.
  Ref text = own(PyUnicode_New(2 * std::ssize(sum), 127));
  canon_hex(sum.data(), sum.size(), ascii_of(text.get()));
  return text;
}

Ref value_of(Call& call, canon_view view) {
  return read_value(chars_of({view.data, view.size}), call.scratch().keys());
}

Ref list_of(const auto& items, auto convert) {
  Ref list = own(PyList_New(std::ssize(items)));
  Py_ssize_t index = 0;
  for (const auto& item : items) PyList_SET_ITEM(list.get(), index++, convert(item).release());
  return list;
}

Ref tuple_with(const auto&... items) { return own(PyTuple_Pack(sizeof...(items), items.get()...)); }

// ---- Calls of the library

// Runs `job(&error)`, a call of the library on `input`.
void run(std::string_view input, auto job) {
  canon_error error{};
  if (unlocked(input.size(), [&] { return job(&error); }) != CANON_OK) refuse(error, input);
}

canon_context* context_for(Call& call, size_t size) {
  call.scratch().used_for(size);
  return call.scratch().context();
}

canon_bytes convert(Call& call, std::string_view input, const canon_options& options) {
  canon_context* const context = context_for(call, input.size());
  canon_bytes out{};
  run(input, [&](canon_error* error) {
    return canon_convert(context, input.data(), input.size(), &options, &out, error);
  });
  call.scratch().used_for(out.size);
  return out;
}

Digest digest_of(Call& call, std::string_view input, const canon_options& options) {
  const bool needs_no_memory = options.flags == CANON_FROM_BYTES && options.without == nullptr;
  canon_context* const context = context_for(call, needs_no_memory ? 0 : input.size());
  Digest digest;
  run(input, [&](canon_error* error) {
    return canon_digest(context, input.data(), input.size(), &options, digest.data(), error);
  });
  return digest;
}

canon_error form_error_of(Call& call, std::string_view text) {
  const canon_options options = call.options();
  canon_context* const context = context_for(call, text.size());
  canon_error error{};
  unlocked(text.size(),
           [&] { return canon_check_form(context, text.data(), text.size(), &options, &error); });
  return error;
}

// ---- Values

canon_bytes finish(Call& call, size_t size) {
  canon_writer* const writer = call.scratch().writer();
  canon_bytes document{};
  must_fit(unlocked(size, [&] { return canon_writer_finish(writer, &document); }));
  return document;
}

// Runs `job(data)` on the bytes of a value. The caller has not seen them, so a refusal has no
// offset.
auto on_written_bytes(canon_bytes document, auto job) {
  try {
    return job(chars_of(document));
  } catch (Refusal& refusal) {
    refusal.offset = -1;
    throw;
  }
}

// ---- JSON Lines

struct HashedRecords {
  std::vector<canon_bytes> texts;
  std::vector<Digest> digests;
};

HashedRecords hash_records(Call& call, std::string_view block, Place start) {
  const canon_options options = call.options();
  Scratch& scratch = call.scratch();
  canon_context* const context = scratch.context();
  HashedRecords records;
  size_t done = 0;
  canon_error error{};
  const canon_status status = unlocked(block.size(), [&]() -> canon_status {
    canon_bytes rest{reinterpret_cast<const uint8_t*>(block.data()), block.size()};
    try {
      for (canon_bytes text{}; canon_next_line(&rest, &text) == CANON_OK;) {
        scratch.used_for(text.size);
        records.texts.push_back(text);
      }
      records.digests.resize(records.texts.size());
    } catch (const std::bad_alloc&) {
      return CANON_OUT_OF_MEMORY;
    }
    if (records.texts.empty()) return CANON_OK;
    return canon_digest_many(context, records.texts.data(), records.texts.size(), &options,
                             reinterpret_cast<uint8_t*>(records.digests.data()), &done, &error);
  });
  if (status == CANON_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status != CANON_OK) refuse_record(error, chars_of(records.texts[done]), block, start);
  return records;
}

Py_ssize_t integer_of(PyObject* argument) {
  const Py_ssize_t number = PyLong_AsSsize_t(argument);
  if (number == -1 && PyErr_Occurred() != nullptr) throw Raised();
  return number;
}

// ---- Differences

Ref list_changes(Call& call, auto convert_change) {
  const auto view_of = [](const Input& data) {
    canon_view view{};
    run(data,
        [&](canon_error* error) { return canon_view_of(data.data(), data.size(), &view, error); });
    return view;
  };
  const Input a = Input::of_data(call[kA]);
  const Input b = Input::of_data(call[kB]);
  const canon_view before = view_of(a);
  const canon_view after = view_of(b);
  size_t size = a.size() + b.size();
  canon_context* const context = context_for(call, size);
  const canon_change* found = nullptr;
  size_t count = 0;
  must_fit(unlocked(size, [&] { return canon_diff(context, &before, &after, &found, &count); }));
  return list_of(std::span(found, count), [&](const canon_change& change) {
    call.scratch().used_for(size += sizeof change + std::strlen(change.line));
    return convert_change(change);
  });
}

}  // namespace

Ref encode(Call& call) {
  canon_options options = call.options(CANON_FROM_BYTES | CANON_TO_BYTES);
  const canon_bytes document = finish(call, write_value(call, options));
  return bytes_of(options.without == nullptr ? document
                                             : convert(call, chars_of(document), options));
}

Ref dumps(Call& call) {
  canon_options options = call.options(CANON_FROM_BYTES);
  return on_written_bytes(finish(call, write_value(call, options)), [&](std::string_view data) {
    return bytes_of(convert(call, data, options));
  });
}

Ref decode(Call& call) { return read_value(Input::of_data(call[kData]), call.scratch().keys()); }

Ref loads(Call& call) {
  const Input text = Input::of_text(call[kText]);
  const canon_bytes data = convert(call, text, call.options(CANON_TO_BYTES));
  return read_value(chars_of(data), call.scratch().keys());
}

Ref select(Call& call) {
  const Input data = Input::of_data(call[kData]);
  if (!PyUnicode_Check(call[kPath])) {
    raise(PyExc_TypeError, "a path must be str, not %s", Py_TYPE(call[kPath])->tp_name);
  }
  const canon_paths* const path = call.scratch().paths.compile(call[kPath]);
  canon_context* const context = context_for(call, data.size());
  const canon_view* matches = nullptr;
  size_t count = 0;
  run(data, [&](canon_error* error) {
    return canon_select(context, data.data(), data.size(), path, &matches, &count, error);
  });
  call.scratch().used_for(count * sizeof(canon_view));
  return list_of(std::span(matches, count),
                 [&](canon_view match) { return value_of(call, match); });
}

Ref check(Call& call) {
  const Input data = Input::of_data(call[kData]);
  run(data, [&](canon_error* error) { return canon_check(data.data(), data.size(), error); });
  return share(Py_None);
}

Ref is_canonical(Call& call) {
  const Input data = Input::of_data(call[kData]);
  const auto job = [&] { return canon_check(data.data(), data.size(), nullptr); };
  return bool_of(unlocked(data.size(), job) == CANON_OK);
}

Ref check_form(Call& call) {
  const Input text = Input::of_text(call[kText]);
  const canon_error error = form_error_of(call, text);
  if (error.status != CANON_OK) refuse(error, text);
  return share(Py_None);
}

Ref is_in_form(Call& call) {
  const canon_status status = form_error_of(call, Input::of_text(call[kText])).status;
  if (status == CANON_OUT_OF_MEMORY) throw std::bad_alloc();
  return bool_of(status == CANON_OK);
}

Ref from_text(Call& call) {
  return bytes_of(convert(call, Input::of_text(call[kText]), call.options(CANON_TO_BYTES)));
}

Ref to_text(Call& call) {
  return str_of(convert(call, Input::of_data(call[kData]), call.options(CANON_FROM_BYTES)));
}

Ref fmt(Call& call) { return str_of(convert(call, Input::of_text(call[kText]), call.options())); }

Ref jcs(Call& call) {
  return bytes_of(convert(call, Input::of_text(call[kText]), call.options(CANON_JCS)));
}

Ref fingerprint(Call& call) {
  const Input whole = Input::of_data(call[kData]);
  const canon_options options = call.options(CANON_FROM_BYTES | CANON_TO_BYTES);
  const std::string_view data = options.without == nullptr
                                    ? std::string_view(whole)
                                    : chars_of(convert(call, whole, options));
  std::array<uint8_t, 16> sum;
  run(data, [&](canon_error* error) {
    return canon_fingerprint(data.data(), data.size(), sum.data(), error);
  });
  return spelled(sum, Spelling::hex);
}

Ref hash(Call& call, Spelling spelling) {
  return spelled(digest_of(call, Input::of_data(call[kData]), call.options(CANON_FROM_BYTES)),
                 spelling);
}

Ref hash_value(Call& call, Spelling spelling) {
  canon_options options = call.options(CANON_FROM_BYTES);
  const size_t size = write_value(call, options);
  Digest digest;
  if (options.flags == CANON_FROM_BYTES && options.without == nullptr) {
    canon_writer* const writer = call.scratch().writer();
    must_fit(unlocked(size, [&] { return canon_writer_hash(writer, digest.data()); }));
  } else {
    digest = on_written_bytes(
        finish(call, size), [&](std::string_view data) { return digest_of(call, data, options); });
  }
  return spelled(digest, spelling);
}

Ref hash_text(Call& call, Spelling spelling) {
  return spelled(digest_of(call, Input::of_text(call[kText]), call.options()), spelling);
}

Ref hash_lines(Call& call, Spelling spelling) {
  return list_of(hash_records(call, Input::of_text(call[kText]), {}).digests,
                 [spelling](const Digest& digest) { return spelled(digest, spelling); });
}

Ref scan_records(Call& call) {
  const Input block = Input::of_text(call[kText]);
  const Place start{integer_of(call[kOffset]), integer_of(call[kLine])};
  const HashedRecords records = hash_records(call, block, start);
  Py_ssize_t line = start.line;
  const char* counted = block.data();
  const auto line_of = [&](canon_bytes record) {
    const std::string_view text = chars_of(record);
    line += std::count(counted, text.data(), '\n');
    counted = text.data() + text.size();
    return own(PyLong_FromSsize_t(line));
  };
  const auto hex_of = [](const Digest& digest) { return spelled(digest, Spelling::hex); };
  return tuple_with(list_of(records.texts, line_of), list_of(records.texts, bytes_of),
                    list_of(records.digests, hex_of));
}

Ref changes(Call& call) {
  return list_changes(call, [&](const canon_change& change) {
    const auto side = [&](canon_view view) {
      return view.data != nullptr ? value_of(call, view) : share(Py_None);
    };
    const char* const kind = change.before.data == nullptr  ? "added"
                             : change.after.data == nullptr ? "removed"
                                                            : "changed";
    return tuple_with(own(PyUnicode_FromString(kind)), own(PyUnicode_FromString(change.path)),
                      side(change.before), side(change.after),
                      own(PyUnicode_FromString(change.line)));
  });
}

Ref change_lines(Call& call) {
  return list_changes(
      call, [](const canon_change& change) { return own(PyUnicode_FromString(change.line)); });
}

}  // namespace bxm_canon
