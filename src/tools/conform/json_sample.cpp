#include "tools/conform/json_sample.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <format>
#include <string_view>
#include <utility>

namespace canon::conform {
namespace {

using Kind = JsonSample::Kind;
using Validity = JsonSample::Validity;

constexpr std::uint64_t kGreatestSafeInteger = (std::uint64_t{1} << 53) - 1;

// Pieces of a string as JSON spells them. No run of them is changed by Normalization Form C.
// clang-format off
constexpr std::array kCharacters{
    "a", "a", "b", "B", "z", "1", "9", "10", " ", "!", "#", "/", "<", "&", "'", "_", "toJSON",
    "__proto__", "\\\"", "\\\\", "\\/", "\\b", "\\f", "\\n", "\\r", "\\t", "\\u0000", "\\u000B",
    "\\u001f", "\\u0022", "\\u0061", "\x7f", "\u0080", "\u00e9", "\\u00E9", "\u0100", "\u2028",
    "\u65e5", "\\ud7ff", "\ue000", "\ufeff", "\uff5e", "\\uff5e", "\ufffd", "\U00010000",
    "\U0001f40d", "\\ud83d\\udc0d", "\U0010fffd"};
constexpr std::array kUnnormalized{"\u0301", "\u212b", "\\ufb33"};
constexpr std::array kNoncharacters{"\uffff", "\\ufdd0", "\U0010ffff"};
constexpr std::array kLoneSurrogates{"\\ud800", "\\udbff", "\\udc00", "\\uDFFF"};
constexpr std::array kNotCharacters{
    "\n", "\t", "\x1f", "\\x", "\\'", "\xff", "\xc3", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"};
constexpr std::array kNotValues{
    "01", "+1", ".5", "1.", "1e", "-", "NaN", "Infinity", "tru", "'a'", "[1,]", "{\"a\"}", "1 1"};
constexpr std::array kSpaces{"", "", "", " ", "\n", "\r\n\t"};
// clang-format on

class Generator {
 public:
  Generator(Form form, Random& random)
      : form_(form), random_(random), fault_due_(random.one_in(4)) {}

  JsonSample container(std::size_t levels) {
    const bool is_object = !random_.one_in(3);
    JsonSample made{is_object ? Kind::object : Kind::array, random_.pick(kSpaces)};
    const std::uint64_t prefix = random_.bits();
    for (std::size_t count = random_.below(random_.one_in(16) ? 20 : 5); count > 0; --count) {
      if (is_object) {
        // Braces fix the order of the draws.
        made.parts.push_back({Kind::member, made.token, {}, {string(prefix), value(levels - 1)}});
      } else {
        made.parts.push_back(value(levels - 1));
      }
    }
    return made;
  }

 private:
  bool fault() { return fault_due_ && random_.one_in(4) && std::exchange(fault_due_, false); }

  JsonSample value(std::size_t levels) {
    if (form_ == Form::jcs && random_.one_in(4) && fault()) {
      return {Kind::scalar, random_.pick(kNotValues), Validity::not_json};
    }
    const std::size_t kind = random_.below(10);
    if (kind < 3 && levels > 0) return container(levels);
    if (kind < 5) return string(random_.bits());
    if (kind == 5) return {Kind::scalar, random_.pick(std::array{"null", "true", "false"})};
    JsonSample made = number();
    if (made.token != "0" && random_.one_in(3)) made.token.insert(0, "-");
    return made;
  }

  // Equal seeds give strings that start alike.
  JsonSample string(std::uint64_t seed) {
    JsonSample made{Kind::string};
    Random same(seed);
    for (std::size_t count = same.one_in(3) ? same.below(12) : 0; count > 0; --count) {
      made.parts.push_back({Kind::character, same.pick(kCharacters)});
    }
    for (std::size_t count = random_.below(4); count > 0; --count) {
      made.parts.push_back(character());
    }
    return made;
  }

  JsonSample character() {
    if (form_ != Form::tuf && random_.one_in(4) && fault()) {
      return form_ == Form::jcs && random_.one_in(2)
                 ? JsonSample{Kind::character, random_.pick(kNotCharacters), Validity::not_json}
                 : JsonSample{Kind::character, random_.pick(kLoneSurrogates),
                              Validity::forbidden_value};
    }
    if (form_ != Form::tuf && random_.one_in(24)) {
      return {Kind::character, random_.pick(kUnnormalized)};
    }
    if (random_.one_in(100)) {
      return {Kind::character, random_.pick(kNoncharacters),
              form_ == Form::jcs ? Validity::may_be_refused : Validity::valid};
    }
    return {Kind::character, random_.pick(kCharacters)};
  }

  // Without its sign.
  JsonSample number() {
    if (fault()) return {Kind::scalar, forbidden_number(), Validity::forbidden_value};
    if (random_.one_in(24)) return {Kind::scalar, open_number(), Validity::may_be_refused};
    if (form_ == Form::jcs && !random_.one_in(4)) return {Kind::scalar, decimal()};
    return {Kind::scalar, std::to_string(random_.number() & kGreatestSafeInteger)};
  }

  std::string forbidden_number() {
    if (form_ == Form::jcs) return std::format("2e{}", 308 + random_.below(100));
    if (form_ == Form::matrix && random_.one_in(2)) return unsafe_integer();
    const std::size_t whole = random_.below(1000);
    return std::format("{}.{}", whole, 1 + random_.below(999));
  }

  std::string open_number() {
    if (form_ == Form::tuf || (form_ == Form::jcs && random_.one_in(2))) return unsafe_integer();
    if (form_ == Form::jcs) return random_.pick(std::array{"0.0", "0e1", "1e-400"});
    const std::size_t digits = random_.below(1000);
    return std::format("{}{}", digits, random_.pick(std::array{".0", "e0", "e10", "E+2", ".50e1"}));
  }

  // Below 2^63, which is libcanon's limit for Form::tuf.
  std::string unsafe_integer() {
    return std::to_string(std::max(random_.number() >> 1, kGreatestSafeInteger + 1) |
                          random_.below(2));
  }

  // Not zero, far from overflow, and of at most 20 digits.
  std::string decimal() {
    // Few bits and an exponent near zero make the doubles whose digits have ties.
    const std::uint64_t exponent =
        random_.one_in(2) ? 990 + random_.below(110) : random_.below(0x7fd);
    const std::size_t zeros = random_.one_in(2) ? random_.below(53) : 0;
    const std::uint64_t bits = (exponent << 52) | (random_.bits() >> 12 >> zeros << zeros);
    const std::size_t precision = random_.one_in(2) ? 16 : random_.below(20);
    return std::format("{:.{}e}", std::bit_cast<double>(std::max<std::uint64_t>(bits, 1)),
                       precision);
  }

  Form form_;
  Random& random_;
  bool fault_due_;
};

bool is_container(const JsonSample& sample) { return sample.kind >= Kind::array; }

class Shrinker {
 public:
  using Test = std::function<bool(const JsonSample&)>;

  Shrinker(JsonSample& root, const Test& fails, std::size_t most_tries)
      : root_(root), fails_(fails), tries_left_(most_tries) {}

  void run() {
    for (std::string before; before != root_.text();) {
      before = root_.text();
      simplify(root_, false);
    }
  }

 private:
  bool replace(JsonSample& part, JsonSample simpler) {
    if (tries_left_ == 0 || simpler.text() == part.text()) return false;
    --tries_left_;
    std::swap(part, simpler);
    if (fails_(root_)) return true;
    part = std::move(simpler);
    return false;
  }

  // The root stays a container, or an adapter that refuses other texts would fail for that.
  void replace_by_a_value_inside(JsonSample& container, bool may_be_scalar) {
    for (const JsonSample& part : std::vector(container.parts)) {
      const JsonSample& value = part.kind == Kind::member ? part.parts.back() : part;
      if ((may_be_scalar || is_container(value)) && replace(container, value)) return;
    }
  }

  void drop_parts(JsonSample& whole) {
    for (std::size_t at = whole.parts.size(); at-- > 0;) {
      JsonSample rest = whole;
      rest.parts.erase(rest.parts.begin() + static_cast<std::ptrdiff_t>(at));
      replace(whole, std::move(rest));
    }
  }

  void simplify(JsonSample& part, bool may_be_scalar) {
    if (may_be_scalar && replace(part, {Kind::scalar, "0"})) return;
    if (is_container(part)) replace_by_a_value_inside(part, may_be_scalar);
    if (part.kind == Kind::scalar || part.kind == Kind::character) return;
    replace(part, {part.kind, "", part.validity, part.parts});
    if (part.kind != Kind::member) drop_parts(part);
    for (std::size_t at = 0; at < part.parts.size(); ++at) {
      simplify(part.parts[at], part.kind == Kind::array || (part.kind == Kind::member && at == 1));
    }
  }

  JsonSample& root_;
  const Test& fails_;
  std::size_t tries_left_;
};

}  // namespace

JsonSample JsonSample::make(Form form, Random& random) {
  return Generator(form, random).container(1 + random.below(3));
}

Validity JsonSample::worst_validity() const {
  Validity worst = validity;
  for (const JsonSample& part : parts) worst = std::max(worst, part.worst_validity());
  return worst;
}

std::string JsonSample::text(bool mended) const {
  if (kind == Kind::scalar || kind == Kind::character) {
    return mended && validity >= Validity::forbidden_value ? "0" : token;
  }
  const std::string_view separator = kind == Kind::string ? "" : kind == Kind::member ? ":" : ",";
  std::string inside;
  for (const JsonSample& part : parts) {
    inside +=
        std::format("{}{}{}", &part == parts.data() ? "" : separator, token, part.text(mended));
  }
  if (kind == Kind::member) return inside;
  if (kind == Kind::string) return '"' + inside + '"';
  return kind == Kind::array ? '[' + inside + token + ']' : '{' + inside + token + '}';
}

void JsonSample::shrink(const Shrinker::Test& fails, std::size_t most_tries) {
  Shrinker(*this, fails, most_tries).run();
}

}  // namespace canon::conform
