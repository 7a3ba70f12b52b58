// A child's standard output and error, read apart and yet in the order of their writing.
//
// Two pipes do not say which was written first, and a quick program is several lines ahead by the
// time its reader wakes. So the kernel is asked to queue a signal for each write. That gives the
// order of the writes but not their lengths, which are taken to be one line each. The bytes of each
// stream are exact whether or not that holds.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tools/common/process.hpp"

namespace canon::os {

enum class Stream : std::uint8_t { output, error };

inline constexpr std::array kStreams{Stream::output, Stream::error};

inline Descriptor own(Stream stream) {
  return stream == Stream::output ? Descriptor::standard_output() : Descriptor::standard_error();
}

class OutputPipes {
 public:
  struct Piece {
    Stream stream;
    std::string_view text;
  };

  // Blocks SIGIO and SIGRTMIN for good. The process must have no other thread.
  OutputPipes();

  // Keep both write ends open until the child has ended: the last close looks like a write.
  Pipe& operator[](Stream stream) noexcept { return pipes_[static_cast<std::size_t>(stream)]; }

  // What is waiting, valid until the next call. Closes a read end that has reached its end.
  std::vector<Piece> read();

 private:
  bool note_writes(std::vector<std::size_t>& writes);

  std::array<Pipe, 2> pipes_;
  std::array<std::string, 2> texts_;
  Descriptor signals_;
};

}  // namespace canon::os
