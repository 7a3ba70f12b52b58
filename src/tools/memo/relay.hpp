// Running a program on our own standard streams, while seeing all that passes.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "tools/common/process.hpp"
#include "tools/memo/output_pipes.hpp"

namespace canon::os {

// What the program gets as its standard input.
struct Feed {
  enum class Source { nothing, inherited, text, text_then_ours };

  Source source = Source::nothing;
  std::string text;
};

class Relay {
 public:
  using Listener = std::function<void(Stream, std::string_view)>;

  struct Result {
    Ending ending;
    bool input_arrived = false;  // a byte or the end came from our standard input
    bool left_open = false;      // a descendant still holds the output or the error stream
    std::optional<std::string> write_failure;  // on one of ours; the program's pipe was then closed
  };

  // Starts the program. The streams of `launch` are ignored.
  Relay(Launch launch, Feed feed);

  // Returns once the program has ended and its streams are closed, or `patience` after its end. If
  // a signal stopped it or us, its descendants are killed.
  Result run(const Listener& listener, std::chrono::milliseconds patience);

  // Without this, destroying the Relay kills whatever the program left running.
  void release() noexcept { child_->release(); }

 private:
  bool wait(bool for_the_end, int milliseconds);
  void pass_input();
  void pass_output(const Listener& listener);

  Feed feed_;
  std::size_t fed_ = 0;
  Pipe input_;
  OutputPipes outputs_;
  std::optional<Child> child_;
  Result result_;
};

}  // namespace canon::os
