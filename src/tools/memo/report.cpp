#include "tools/memo/report.hpp"

#include <canon/explain.hpp>

#include <cstdio>

#include "tools/common/descriptor.hpp"

namespace canon::memo {

void say(std::string_view message) noexcept {
  try {
    os::Descriptor::standard_error().write("bxm-memo: " + printable(message) + '\n');
  } catch (const std::exception&) {
    // There is nowhere left to say so.
  }
}

std::string show_files(std::size_t count) { return std::to_string(count) + " file(s)"; }

std::string show_time(std::chrono::nanoseconds time) {
  const long long milliseconds = std::chrono::ceil<std::chrono::milliseconds>(time).count();
  const long long seconds = milliseconds / 1000;
  char text[48];
  if (seconds < 1) {
    std::snprintf(text, sizeof text, "%lldms", milliseconds);
  } else if (seconds < 60) {
    std::snprintf(text, sizeof text, "%lld.%llds", seconds, milliseconds / 100 % 10);
  } else if (seconds < 3600) {
    std::snprintf(text, sizeof text, "%lldm%02llds", seconds / 60, seconds % 60);
  } else {
    std::snprintf(text, sizeof text, "%lldh%02lldm", seconds / 3600, seconds / 60 % 60);
  }
  return text;
}

std::string show_size(std::uint64_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + 'B';
  double amount = static_cast<double>(bytes) / 1024;
  const char* unit = "KMGT";
  for (; amount >= 1024 && unit[1] != '\0'; ++unit) amount /= 1024;
  char text[32];
  std::snprintf(text, sizeof text, "%.1f%c", amount, *unit);
  return text;
}

}  // namespace canon::memo
