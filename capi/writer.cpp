// The C functions that write.
#include <functional>

#include "bridge.hpp"

using namespace canon;
using namespace canon::capi;

struct canon_writer {
  Writer writer;
  Explanation explanation;
  std::string message;
};

namespace {

// A missing argument sticks like any other failure, so that it cannot leave a hole in the document.
template <class Call>
canon_status write(canon_writer* handle, Call call, bool argument_is_missing = false) {
  if (handle == nullptr) return bad_argument();
  Writer& writer = handle->writer;
  return report(
      {(argument_is_missing ? writer.fail(Status::bad_argument) : call(writer)).status()});
}

}  // namespace

canon_writer* canon_writer_new(void) {
  std::unique_ptr<canon_writer> handle(new (std::nothrow) canon_writer);
  return handle && handle->writer.status() == Status::ok ? handle.release() : nullptr;
}

void canon_writer_free(canon_writer* writer) { delete writer; }

void canon_writer_reset(canon_writer* writer) {
  if (writer != nullptr) writer->writer.reset();
}

canon_status canon_write_null(canon_writer* writer) {
  return write(writer, std::mem_fn(&Writer::null));
}

canon_status canon_write_bool(canon_writer* writer, int value) {
  return write(writer, [=](Writer& to) -> Writer& { return to.boolean(value != 0); });
}

canon_status canon_write_int(canon_writer* writer, int64_t value) {
  return write(writer, [=](Writer& to) -> Writer& { return to.integer(value); });
}

canon_status canon_write_uint(canon_writer* writer, uint64_t value) {
  return write(writer, [=](Writer& to) -> Writer& { return to.integer(value); });
}

canon_status canon_write_float(canon_writer* writer, double value) {
  return write(writer, [=](Writer& to) -> Writer& { return to.floating(value); });
}

canon_status canon_write_bytes(canon_writer* writer, const void* data, size_t size) {
  const auto call = [=](Writer& to) -> Writer& { return to.bytes(bytes_of(data, size)); };
  return write(writer, call, is_missing(data, size));
}

canon_status canon_write_string(canon_writer* writer, const char* text, size_t size) {
  const auto call = [=](Writer& to) -> Writer& { return to.string({text, size}); };
  return write(writer, call, is_missing(text, size));
}

canon_status canon_write_view(canon_writer* writer, const canon_view* view) {
  const auto call = [=](Writer& to) -> Writer& { return to.value(view_of(view)); };
  return write(writer, call, is_missing(view));
}

canon_status canon_write_begin_array(canon_writer* writer) {
  return write(writer, std::mem_fn(&Writer::begin_array));
}

canon_status canon_write_end_array(canon_writer* writer) {
  return write(writer, std::mem_fn(&Writer::end_array));
}

canon_status canon_write_begin_map(canon_writer* writer) {
  return write(writer, std::mem_fn(&Writer::begin_map));
}

canon_status canon_write_key(canon_writer* writer, const char* key, size_t size) {
  const auto call = [=](Writer& to) -> Writer& { return to.key({key, size}); };
  return write(writer, call, is_missing(key, size));
}

canon_status canon_write_end_map(canon_writer* writer) {
  return write(writer, std::mem_fn(&Writer::end_map));
}

canon_status canon_writer_fail(canon_writer* writer, canon_status status) {
  const bool is_failure =
      status != CANON_OK && std::string_view(canon_status_name(status)) != "unknown";
  const auto call = [=](Writer& to) -> Writer& { return to.fail(static_cast<Status>(status)); };
  return write(writer, call, !is_failure);
}

canon_status canon_writer_finish(canon_writer* writer, canon_bytes* out) {
  if (any_null(writer, out)) return bad_argument();
  return deliver(writer->writer.finish(), out);
}

canon_status canon_writer_hash(canon_writer* writer, uint8_t digest[32]) {
  if (any_null(writer, digest)) return bad_argument();
  return deliver(writer->writer.hash(), digest);
}

canon_status canon_writer_explain(canon_writer* writer, canon_explanation* out) {
  if (any_null(writer, out)) return bad_argument();
  return catching([&] {
    writer->explanation = writer->writer.explain();
    return deliver(writer->explanation, writer->message, out);
  });
}
