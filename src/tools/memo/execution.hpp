// Running the command on our own standard streams, while seeing all that passes.
#pragma once

#include <optional>
#include <string>

#include "tools/memo/access_log.hpp"
#include "tools/memo/log.hpp"
#include "tools/memo/standard_input.hpp"

namespace canon::memo {

struct Outcome {
  os::Ending ending;
  StandardInput::Use standard_input_use = StandardInput::Use::none;
  std::optional<std::string> refusal;        // why the trace cannot be stored
  std::optional<std::string> write_failure;  // on one of our streams; the command's was then closed
};

// Returns once the command and its descendants have ended, or a moment after the command. If a
// signal stopped it or us, its descendants are killed. `lock` stays open until they are gone, even
// if we are killed. The process must have no other thread.
Outcome execute(const Job& job, StandardInput& input, AccessLog& accesses, LogRecorder& log,
                const os::Descriptor& lock);

}  // namespace canon::memo
