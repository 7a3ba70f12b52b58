// What a tool asks about its surroundings and its own process.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace canon::os {

// Such as "Linux x86_64".
std::string platform();

std::optional<std::string> variable(const std::string& name);
std::optional<std::string> home_folder();
// With no link in it.
std::string working_folder();
void enter_folder(const std::string& path);

// The file that execvp would run for this name.
std::optional<std::string> find_program(const std::string& name);

// Whether a name matches a shell pattern. A leading dot is not special, and UTF-8 is understood.
bool matches(const std::string& pattern, const std::string& name);

// Nanoseconds since 1970, on the clock that files are stamped with.
std::int64_t now();
// Formats such a time with strftime, in the local zone.
std::string format_time(std::int64_t time, const char* format);

// If a standard stream is closed, the next file opened would become it. This fills such a gap with
// a stream that is empty and cannot be written.
void fill_standard_streams();

}  // namespace canon::os
