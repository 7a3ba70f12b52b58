#include "tools/canon/failure.hpp"

#include <canon/view.hpp>

#include <cstdio>
#include <new>

namespace canon::cli {

std::string quoted(std::string_view word) { return '\'' + printable(word) + '\''; }

Failure refusal(std::string_view name, const Explanation& explanation) {
  std::string place = printable(name);
  if (explanation.error.status == Status::out_of_memory) return Failure(place + ": out of memory");
  if (explanation.line != 0) {
    place += ':' + std::to_string(explanation.line) + ':' + std::to_string(explanation.column);
  }
  return Failure(place + ": " + explanation.message());
}

void require_path(std::string_view path) {
  const auto checked = check_path(path);
  if (!checked) throw Failure(quoted(path) + ": " + explain(checked.error(), path).message());
}

Failure too_large(const std::string& place, std::string_view what, std::uint64_t max_size) {
  return Failure(place + ": the " + std::string(what) + " is larger than " +
                 std::to_string(max_size) + " bytes; --max-size raises the limit");
}

void report(const std::exception& error) noexcept {
  const auto tell = [](const char* message) { std::fprintf(stderr, "bxm-canon: %s\n", message); };
  if (dynamic_cast<const Failure*>(&error) != nullptr) return tell(error.what());
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return tell("out of memory");
  try {
    tell(printable(error.what()).c_str());
  } catch (const std::bad_alloc& worse) {
    report(worse);
  }
}

}  // namespace canon::cli
