// A second opinion on bytes: spec/bytes.md turned into code rule by rule, with no thought for
// speed. It shares no code, header or table with the library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace reference {

struct Verdict {
  std::string_view code = "ok";  // or the spec's name for the refusal
  std::size_t offset = 0;

  [[nodiscard]] bool accepted() const { return code == "ok"; }
  friend bool operator==(const Verdict&, const Verdict&) = default;
};

Verdict judge(std::span<const std::uint8_t> input);

// The offset of the first ill-formed sequence, or the size if there is none.
std::size_t well_formed_prefix(std::span<const std::uint8_t> text);

}  // namespace reference
