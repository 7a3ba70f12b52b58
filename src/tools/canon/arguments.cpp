#include "tools/canon/arguments.hpp"

#include <getopt.h>

#include <algorithm>
#include <charconv>

#include "tools/canon/failure.hpp"

namespace canon::cli {
namespace {

// What getopt_long returns, given a list of letters that starts with "-:".
constexpr int kOperand = 1;
constexpr int kLacksValue = ':';
constexpr int kFirstWithoutLetter = 256;

std::string spelled(const Option& option) { return std::string("--") + option.name; }

// Takes a decimal number off the front of `text`; 0 if there is none.
std::uint64_t take_number(std::string_view& text) {
  std::uint64_t number = 0;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  text.remove_prefix(end - text.data());
  return number;
}

}  // namespace

Arguments::Arguments(const Command& command, std::span<char*> words) : command_(command) {
  parse(words);
  if (has(kHelpOption)) return;
  const Operands& wanted = command.operands;
  if (operands_.size() < wanted.least) {
    refuse(std::string(command.name) + " needs " + std::string(wanted.usage));
  }
  if (operands_.size() > wanted.most) refuse("extra argument " + quoted(operands_[wanted.most]));
}

void Arguments::parse(std::span<char*> words) {
  std::vector<const Option*> known(command_.options);
  known.push_back(&kHelpOption);
  std::string letters = "-:";
  std::vector<::option> names;
  for (const Option* option : known) {
    const bool takes_value = !option->value.empty();
    int code = kFirstWithoutLetter + static_cast<int>(names.size());
    if (option->letter != 0) {
      code = static_cast<unsigned char>(option->letter);
      letters.append(1, option->letter).append(takes_value ? ":" : "");
    }
    names.push_back({option->name, takes_value ? required_argument : no_argument, nullptr, code});
  }
  names.push_back({});
  const auto find = [&](int code) -> const Option* {
    const std::size_t index = std::ranges::find(names, code, &::option::val) - names.begin();
    return index < known.size() ? known[index] : nullptr;
  };

  for (;;) {
    const int word = optind;
    const int code = ::getopt_long(static_cast<int>(words.size()), words.data(), letters.c_str(),
                                   names.data(), nullptr);
    if (code == -1) break;
    if (code == kOperand) {
      operands_.emplace_back(optarg);
    } else if (const Option* option = find(code)) {
      given_.emplace_back(option, option->value.empty() ? "" : optarg);
    } else if (const Option* misused = find(optopt)) {
      refuse(spelled(*misused) + (code == kLacksValue ? " needs a value" : " takes no value"));
    } else {
      refuse(std::string(command_.name) + " has no option " + quoted(words[word]));
    }
  }
  operands_.insert(operands_.end(), words.begin() + optind, words.end());
}

std::string_view Arguments::file(std::size_t index) const {
  return index < operands_.size() ? operands_[index] : "-";
}

std::vector<std::string_view> Arguments::files() const {
  return operands_.empty() ? std::vector{file()} : operands_;
}

std::vector<std::string_view> Arguments::values(const Option& option) const {
  std::vector<std::string_view> found;
  for (const auto& [given, text] : given_) {
    if (given == &option) found.push_back(text);
  }
  return found;
}

std::optional<std::string_view> Arguments::value(const Option& option) const {
  const auto all = values(option);
  if (all.empty()) return std::nullopt;
  return all.back();
}

std::optional<std::uint64_t> Arguments::count(const Option& option, std::uint64_t most) const {
  const auto text = value(option);
  if (!text) return std::nullopt;
  std::string_view rest = *text;
  const std::uint64_t number = take_number(rest);
  if (number == 0 || number > most || !rest.empty()) {
    refuse(spelled(option) + " takes a number from 1 to " + std::to_string(most) + ", not " +
           quoted(*text));
  }
  return number;
}

std::optional<std::uint64_t> Arguments::size(const Option& option) const {
  const auto text = value(option);
  if (!text) return std::nullopt;
  std::string_view unit = *text;
  const std::uint64_t number = take_number(unit);
  constexpr std::string_view kUnits = "KkMmGgTt";
  const bool has_unit = unit.size() == 1 && kUnits.find(unit) != std::string_view::npos;
  const std::size_t shift = has_unit ? 10 * (kUnits.find(unit) / 2 + 1) : 0;
  if (number == 0 || number > (std::uint64_t{INT64_MAX} >> shift) || !(has_unit || unit.empty())) {
    refuse(spelled(option) + " takes a size such as 4096, 64K, 500M or 8G, not " + quoted(*text));
  }
  return number << shift;
}

void Arguments::refuse(const std::string& problem) const {
  throw Failure(problem + "; see 'bxm-canon help " + std::string(command_.name) + "'");
}

}  // namespace canon::cli
