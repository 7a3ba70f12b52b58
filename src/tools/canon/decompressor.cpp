#include "tools/canon/decompressor.hpp"

#define ZLIB_CONST
#include <dlfcn.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <format>

#include "tools/canon/bad_input.hpp"

namespace canon::cli {
namespace {

// It stays loaded until the process ends.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name) : handle_(loaded(::dlopen(name, RTLD_LAZY))) {}

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(loaded(::dlsym(handle_, name)));
  }

 private:
  static void* loaded(void* address) {
    if (address == nullptr) throw Failure(std::string("cannot decompress: ") + ::dlerror());
    return address;
  }

  void* handle_;
};

// NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration
#define CANON_IMPORT(function) \
  decltype(::function)* function = library_.find<decltype(::function)>(#function)
// NOLINTEND(bugprone-macro-parentheses)

class Gzip final : public Decompressor {
 public:
  explicit Gzip(Input& input) : Decompressor(input, "gzip") {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&stream_, kGzipHeader + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

 private:
  Step step(std::string_view compressed, std::span<char> room) override {
    room = room.first(std::min<std::size_t>(room.size(), UINT_MAX));
    stream_.next_in = as_bytes(compressed).data();
    stream_.avail_in = static_cast<uInt>(compressed.size());
    stream_.next_out = reinterpret_cast<Bytef*>(room.data());
    stream_.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      refuse(std::format("damaged ({})", stream_.msg != nullptr ? stream_.msg : "bad header"));
    }
    if (status == Z_STREAM_END) inflateReset(&stream_);
    return {compressed.size() - stream_.avail_in, room.size() - stream_.avail_out,
            status == Z_STREAM_END};
  }

  SharedLibrary library_{"libz.so.1"};
  CANON_IMPORT(inflateInit2_);
  CANON_IMPORT(inflate);
  CANON_IMPORT(inflateReset);
  CANON_IMPORT(inflateEnd);
  z_stream stream_{};
};

class Zstd final : public Decompressor {
 public:
  explicit Zstd(Input& input) : Decompressor(input, "zstd") {
    if (stream_ == nullptr) throw std::bad_alloc();
  }
  ~Zstd() override { ZSTD_freeDStream(stream_); }

 private:
  Step step(std::string_view compressed, std::span<char> room) override {
    ZSTD_inBuffer from{compressed.data(), compressed.size(), 0};
    ZSTD_outBuffer to{room.data(), room.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream_, &to, &from);
    if (ZSTD_isError(status) != 0) {
      refuse(std::format("damaged or unsupported ({})", ZSTD_getErrorName(status)));
    }
    return {from.pos, to.pos, status == 0};
  }

  SharedLibrary library_{"libzstd.so.1"};
  CANON_IMPORT(ZSTD_createDStream);
  CANON_IMPORT(ZSTD_decompressStream);
  CANON_IMPORT(ZSTD_isError);
  CANON_IMPORT(ZSTD_getErrorName);
  CANON_IMPORT(ZSTD_freeDStream);
  ZSTD_DStream* stream_ = ZSTD_createDStream();
};

#undef CANON_IMPORT

}  // namespace

std::unique_ptr<Decompressor> Decompressor::open(Input& input) {
  // No text starts as these do, so a pipe that holds a short record is not waited on.
  const auto starts_with = [&](std::string_view magic) {
    return input.peek(1) == magic.substr(0, 1) && input.peek(magic.size()) == magic;
  };
  if (starts_with("\x1f\x8b")) return std::make_unique<Gzip>(input);
  // The second is the skippable frame that pzstd writes first.
  if (starts_with("\x28\xb5\x2f\xfd") || starts_with("\x50\x2a\x4d\x18")) {
    return std::make_unique<Zstd>(input);
  }
  return nullptr;
}

bool Decompressor::readable(std::chrono::milliseconds patience) const {
  return !waiting_.empty() || filled_room_ || input_.readable(patience);
}

std::size_t Decompressor::read(std::span<char> room) {
  for (;;) {
    if (waiting_.empty() && !filled_room_) {
      const std::span<char> buffer = buffer_.room(128 << 10);
      waiting_ = {buffer.data(), input_.read(buffer)};
      if (waiting_.empty() && !between_streams_) refuse("cut short");
      if (waiting_.empty()) return 0;
    }
    const Step done = step(waiting_, room);
    waiting_.remove_prefix(done.taken);
    between_streams_ = done.ended_stream;
    filled_room_ = done.given == room.size() && !done.ended_stream;
    if (done.given != 0) return done.given;
  }
}

void Decompressor::refuse(std::string_view problem) const {
  throw BadInput(input_.name(), kNowhere, std::format("the {} data is {}", format_, problem));
}

}  // namespace canon::cli
