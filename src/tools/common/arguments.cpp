#include "tools/common/arguments.hpp"

#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <format>
#include <ranges>

#include "tools/common/amounts.hpp"
#include "tools/common/failure.hpp"
#include "tools/common/help.hpp"

namespace canon::cli {
namespace {

// What getopt_long returns, given a list of letters that starts with "-:".
constexpr int kOperand = 1;
constexpr int kLacksValue = ':';
constexpr int kFirstWithoutLetter = 256;

// "auto, always or never"
std::string listed(std::string_view choices) {
  std::string list = replace_each(choices, {{' ', ", "}});
  return list.replace(list.rfind(','), 1, " or");
}

bool is_among(std::string_view choices, std::string_view word) {
  return std::ranges::any_of(std::views::split(choices, ' '),
                             [&](auto choice) { return std::string_view(choice) == word; });
}

}  // namespace

std::string spelled(const Option& option) { return std::string("--") + option.name; }

std::vector<const Option*> options_of(const Command& command) {
  std::vector<const Option*> options(command.options);
  options.push_back(&kHelpOption);
  return options;
}

Arguments::Arguments(const Program& program, const Command& command, std::span<char*> words)
    : program_(program), command_(command) {
  parse(words);
  if (has(kHelpOption)) return;
  const Operands& wanted = command.operands;
  if (operands_.size() < wanted.least) {
    refuse(std::format("{} needs {}", command.name, wanted.usage));
  }
  if (operands_.size() > wanted.most) refuse("extra argument " + quoted(operands_[wanted.most]));
}

void Arguments::parse(std::span<char*> words) {
  const std::vector<const Option*> known = options_of(command_);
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
      if (command_.operands.only_after_dashes) {
        refuse("extra argument " + quoted(optarg) +
               "; put -- before the command, and quote patterns");
      }
      operands_.emplace_back(optarg);
    } else if (const Option* option = find(code)) {
      if (option->value.empty()) {
        given_.emplace_back(option, "");
      } else {
        take_value(*option, words[optind - 1], optarg);
      }
    } else if (const Option* misused = find(optopt)) {
      refuse(spelled(*misused) + (code == kLacksValue ? " needs a value" : " takes no value"));
    } else {
      refuse(std::format("{} has no option {}", command_.name, quoted(words[word])));
    }
  }
  operands_.insert(operands_.end(), words.begin() + optind, words.end());
}

// `value` is all of `word`, or its end.
void Arguments::take_value(const Option& option, std::string_view word, std::string_view value) {
  const bool separate = value.size() == word.size();
  if (!separate && !word.starts_with("--") && value.starts_with('=')) value.remove_prefix(1);
  if ((separate && value == "--") || (value.empty() && !option.may_be_empty)) {
    refuse(spelled(option) + " needs a value");
  }
  given_.emplace_back(&option, value);
  if (!option.choices.empty() && !is_among(option.choices, value)) {
    refuse_value(option, listed(option.choices));
  }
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
  std::uint64_t number = 0;
  const char* const end = std::from_chars(text->begin(), text->end(), number).ptr;
  if (number == 0 || number > most || end != text->end()) {
    refuse_value(option, std::format("a number from 1 to {}", most));
  }
  return number;
}

std::optional<std::uint64_t> Arguments::size(const Option& option) const {
  const auto bytes = value(option).and_then(parse_size);
  if (!bytes && has(option)) refuse_value(option, "a size such as 4096, 64K, 500M or 1.5G");
  return bytes;
}

std::optional<std::chrono::milliseconds> Arguments::age(const Option& option) const {
  const auto time = value(option).and_then(parse_age);
  if (!time && has(option)) refuse_value(option, "an age such as 90s, 1h30m or 30d, up to 100000d");
  return time;
}

void Arguments::refuse(std::string_view problem) const {
  throw Failure(std::format("{}; see '{} help {}'", problem, program_.name, command_.name));
}

void Arguments::refuse_value(const Option& option, std::string_view wanted) const {
  refuse(std::format("{} takes {}, not {}", spelled(option), wanted,
                     quoted(value(option).value_or(""))));
}

void Arguments::refuse_together(const Option& option,
                                std::initializer_list<const Option*> others) const {
  for (const Option* other : others) {
    if (has(option) && has(*other)) {
      refuse(std::format("{} does not go with {}", spelled(option), spelled(*other)));
    }
  }
}

}  // namespace canon::cli
