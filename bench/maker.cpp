#include "maker.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

namespace bench {
namespace {

void append_escape(std::string& out, std::size_t unit) {
  std::array<char, 12> escape{};
  std::snprintf(escape.data(), escape.size(), "\\u%04x", static_cast<unsigned>(unit));
  out += escape.data();
}

// For code points past ASCII.
void append_character(std::string& out, std::size_t point, Spelling spelling) {
  if (spelling == Spelling::raw) {
    int trailing = 1 + (point >= 0x800) + (point >= 0x10000);
    out += static_cast<char>(0xff80 >> trailing | point >> 6 * trailing);
    while (trailing-- > 0) out += static_cast<char>(0x80 | (point >> 6 * trailing & 0x3f));
  } else if (point < 0x10000) {
    append_escape(out, point);
  } else {
    append_escape(out, 0xd800 + ((point - 0x10000) >> 10));
    append_escape(out, 0xdc00 + (point & 0x3ff));
  }
}

}  // namespace

std::size_t Maker::between(std::size_t least, std::size_t most) {
  return least + random_() % (most - least + 1);
}

std::string Maker::sometimes(std::size_t percent, std::string value, std::string other) {
  return chance(percent) ? std::move(value) : std::move(other);
}

std::string Maker::integer(std::size_t least, std::size_t most) {
  return std::to_string(between(least, most));
}

std::string Maker::count(std::size_t most_digits) {
  std::size_t bound = 1;
  for (std::size_t digits = between(1, most_digits); digits > 0; --digits) bound *= 10;
  return integer(0, bound - 1);
}

std::string Maker::real(double least, double most, int places) {
  const double fraction = static_cast<double>(random_() >> 11) * 0x1p-53;
  const double number = std::fma(most - least, fraction, least);
  std::array<char, 64> digits{};
  char* const first = digits.data();
  char* const last = first + digits.size();
  std::string text(
      first, places < 0 ? std::to_chars(first, last, number).ptr
                        : std::to_chars(first, last, number, std::chars_format::fixed, places).ptr);
  const bool negative_zero = text.find_first_not_of("-0.") == std::string::npos;
  return negative_zero ? "0.0" : text;
}

std::string Maker::one_of(std::initializer_list<const char*> words) {
  return like(words.begin()[between(0, words.size() - 1)]);
}

void Maker::append_word(std::string& out) {
  for (std::size_t letters = between(2, 9); letters > 0; --letters) {
    out += letters % 2 == 0 ? "bcdfghlmnprstv"[between(0, 13)] : "aeiou"[between(0, 4)];
  }
}

std::string Maker::like(std::string_view pattern) {
  std::string out = "\"";
  for (const char symbol : pattern) {
    switch (symbol) {
      case '#': out += static_cast<char>(between('0', '9')); break;
      case '%': out += "0123456789abcdef"[between(0, 15)]; break;
      case '^': out += static_cast<char>(between('A', 'Z')); break;
      case '*': append_word(out); break;
      default: out += symbol;
    }
  }
  return out + '"';
}

std::string Maker::prose(std::size_t least_words, std::size_t most_words) {
  std::string pattern = "^*";
  for (std::size_t words = between(least_words, most_words); words > 1; --words) {
    const std::size_t roll = between(0, 99);
    pattern += roll < 2 ? ".\\n^*" : roll < 3 ? R"( \"*\")" : roll < 12 ? ", *" : " *";
  }
  return like(pattern);
}

std::string Maker::prose(std::size_t words, std::span<const Alphabet> alphabets,
                         Spelling spelling) {
  const Alphabet alphabet = alphabets[between(0, alphabets.size() - 1)];
  std::string out = "\"";
  for (; words > 0; --words) {
    for (std::size_t letters = between(2, 9); letters > 0; --letters) {
      append_character(out, between(alphabet.first, alphabet.last), spelling);
    }
    if (chance(4)) append_character(out, between(0x1f600, 0x1f64f), spelling);
    if (chance(4)) out += integer(0, 2000);
    out += words > 1 ? ' ' : '.';
  }
  return out + '"';
}

std::string Maker::array(std::size_t least, std::size_t most,
                         const std::function<std::string()>& item) {
  std::string out = "[";
  for (std::size_t left = between(least, most); left > 0; --left) {
    out += item();
    if (left > 1) out += ',';
  }
  return out + ']';
}

std::string Maker::map(const Members& members) {
  std::string out = "{";
  for (const auto& [key, value] : members) {
    if (value.empty()) continue;
    out.append(out.size() > 1 ? ",\"" : "\"").append(key).append("\":").append(value);
  }
  return out + '}';
}

std::string Maker::shuffled_map(Members members) {
  // std::shuffle differs between standard libraries.
  for (std::size_t left = members.size(); left > 1; --left) {
    std::swap(members[left - 1], members[between(0, left - 1)]);
  }
  return map(members);
}

std::string indented(std::string_view json) {
  std::string out;
  std::size_t depth = 0;
  const auto new_line = [&] { out.append("\n").append(2 * depth, ' '); };
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char symbol = json[at];
    if (!in_string && (symbol == ']' || symbol == '}')) --depth, new_line();
    out += symbol;
    if (symbol == '\\') out += json[++at];
    if (symbol == '"') in_string = !in_string;
    if (in_string) continue;
    if (symbol == '[' || symbol == '{') ++depth, new_line();
    if (symbol == ',') new_line();
    if (symbol == ':') out += ' ';
  }
  return out;
}

}  // namespace bench
