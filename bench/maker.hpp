// Seeded random JSON text, the same on every platform.
#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace bench {

// A run of code points, of which words are made.
struct Alphabet {
  std::size_t first;
  std::size_t last;
};

enum class Spelling { raw, escaped };

// Each function that returns a string gives a JSON value. Only braced lists fix the order in which
// C++ evaluates calls, so two draws never share any other expression.
class Maker {
 public:
  // A key and a value; one whose value is empty is left out.
  using Members = std::vector<std::pair<std::string, std::string>>;

  explicit Maker(std::uint64_t seed) : random_(seed) {}

  std::size_t between(std::size_t least, std::size_t most);
  bool chance(std::size_t percent) { return between(0, 99) < percent; }
  // The value with that chance, and otherwise `other`.
  std::string sometimes(std::size_t percent, std::string value, std::string other = "");

  std::string boolean(std::size_t percent_true) { return sometimes(percent_true, "true", "false"); }
  std::string integer(std::size_t least, std::size_t most);
  // Every length from one digit to `most_digits` is as likely as any other.
  std::string count(std::size_t most_digits);
  // With `places` decimals or, without them, all the digits that a double needs.
  std::string real(double least, double most, int places = -1);

  std::string one_of(std::initializer_list<const char*> words);
  // Each `#` becomes a digit, `%` a hex digit, `^` a capital and `*` a word.
  std::string like(std::string_view pattern);
  std::string prose(std::size_t least_words, std::size_t most_words);
  std::string prose(std::size_t words, std::span<const Alphabet> alphabets, Spelling spelling);

  std::string array(std::size_t least, std::size_t most, const std::function<std::string()>& item);
  static std::string map(const Members& members);
  std::string shuffled_map(Members members);

 private:
  void append_word(std::string& out);

  std::mt19937_64 random_;
};

// The same JSON with one item a line, and its keys in the order that they had.
std::string indented(std::string_view json);

}  // namespace bench
