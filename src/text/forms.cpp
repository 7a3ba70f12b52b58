#include <algorithm>
#include <array>
#include <canon/options.hpp>
#include <utility>

namespace canon::inline CANON_ABI {
namespace {

constexpr std::array kFormNames{"canon", "jcs", "matrix", "tuf"};

}  // namespace

const char* name(Form form) noexcept {
  return std::to_underlying(form) < kFormNames.size() ? kFormNames[std::to_underlying(form)]
                                                      : "unknown";
}

std::optional<Form> form_named(std::string_view name) noexcept {
  const auto found = std::ranges::find(kFormNames, name);
  if (found == kFormNames.end()) return std::nullopt;
  return static_cast<Form>(found - kFormNames.begin());
}

}  // namespace canon::inline CANON_ABI
