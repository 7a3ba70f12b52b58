// The three reports of a run.
#pragma once

#include "tools/conform/failure_text.hpp"

namespace canon::conform {

// Unless `every_failure`, only the first of each rule is shown in full, and only a screenful.
std::string text_report(const Run& run, const Invocation& invocation, bool every_failure);
std::string json_report(const Run& run, const Invocation& invocation);
std::string junit_report(const Run& run, const Invocation& invocation);

}  // namespace canon::conform
