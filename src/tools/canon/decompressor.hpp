// Reading gzip and zstd. Their libraries are loaded only once such a file is met.
#pragma once

#include <memory>

#include "tools/common/input.hpp"

namespace canon::cli {

class Decompressor {
 public:
  // Null unless the input, of which nothing has been read, starts as one of the formats does.
  static std::unique_ptr<Decompressor> open(Input& input);

  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  // As those of Input. Streams that were joined are read in turn. Throws BadInput if one is cut
  // short or damaged.
  [[nodiscard]] bool readable(std::chrono::milliseconds patience) const;
  [[nodiscard]] std::size_t read(std::span<char> room);

 protected:
  Decompressor(Input& input, std::string_view format) : input_(input), format_(format) {}

  struct Step {
    std::size_t taken;
    std::size_t given;
    bool ended_stream;
  };

  virtual Step step(std::string_view compressed, std::span<char> room) = 0;
  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  Input& input_;
  std::string_view format_;
  os::Block buffer_;
  std::string_view waiting_;  // in the buffer
  bool filled_room_ = false;  // so that the library may have more to give
  bool between_streams_ = false;
};

}  // namespace canon::cli
