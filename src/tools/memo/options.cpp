#include "tools/memo/options.hpp"

#include <algorithm>
#include <charconv>
#include <initializer_list>

#include "tools/common/files.hpp"
#include "tools/common/host.hpp"
#include "tools/memo/paths.hpp"
#include "tools/memo/report.hpp"

namespace canon::memo {
namespace {

struct Unit {
  std::string_view name;
  double worth;
};

// Takes a number and its unit from the front of `text`. The first unit that fits is the one.
std::optional<double> take_amount(std::string_view& text, std::initializer_list<Unit> units) {
  double number = 0;
  const char* const end = text.data() + text.size();
  if (text.empty() || text[0] < '0' || text[0] > '9') return std::nullopt;
  const auto parsed = std::from_chars(text.data(), end, number, std::chars_format::fixed);
  if (parsed.ec != std::errc()) return std::nullopt;
  text = {parsed.ptr, end};
  for (const Unit& unit : units) {
    if (!text.starts_with(unit.name)) continue;
    text.remove_prefix(unit.name.size());
    return number * unit.worth;
  }
  return std::nullopt;
}

std::chrono::milliseconds parse_age(const std::string& age) {
  constexpr double kDay = 86'400e3;
  if (age == "0") return {};
  double total = 0;
  std::string_view rest = age;
  do {
    const auto part =
        take_amount(rest, {{"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}, {"d", kDay}});
    if (!part) throw Failure("'" + age + "' is not an age such as 90s, 1h30m or 30d");
    total += *part;
  } while (!rest.empty());
  if (total > 100'000 * kDay) throw Failure("the age '" + age + "' is over 100000d");
  return std::chrono::milliseconds(static_cast<std::int64_t>(total));
}

std::uint64_t parse_size(const std::string& size) {
  std::string upper = size;
  for (char& letter : upper) letter = static_cast<char>(std::toupper(std::uint8_t(letter)));
  std::string_view rest = upper;
  const auto bytes =
      take_amount(rest, {{"K", 0x1p10}, {"M", 0x1p20}, {"G", 0x1p30}, {"T", 0x1p40}, {"", 1}});
  if (!bytes || *bytes >= 0x1p63 || !(rest.empty() || rest == "B" || rest == "IB")) {
    throw Failure("'" + size + "' is not a size such as 500M or 2G");
  }
  return static_cast<std::uint64_t>(*bytes);
}

// To keep only the last would drop something that the result depends on. No argument holds a zero.
void add_salt(Options& options, const std::string& salt) {
  if (!options.salt.empty()) options.salt += '\0';
  options.salt += salt;
}

struct Flag {
  std::string_view short_form;
  std::string_view long_form;
  Takes belongs_to;  // `nothing` for a flag of every command
  enum { no_value, any_value, nonempty_value } wants;
  void (*apply)(Options&, const std::string& value);
};

// clang-format off
constexpr Flag kFlags[] = {
  {"-i", "--in", Takes::job, Flag::nonempty_value, [](Options& o, auto& v) { o.inputs.push_back(v); }},
  {"-o", "--out", Takes::job, Flag::nonempty_value, [](Options& o, auto& v) { o.outputs.push_back(v); }},
  {"-e", "--env", Takes::job, Flag::nonempty_value, [](Options& o, auto& v) { o.variables.push_back(v); }},
  {"-n", "--name", Takes::job, Flag::nonempty_value, [](Options& o, auto& v) { o.name = v; }},
  {"", "--salt", Takes::job, Flag::any_value, [](Options& o, auto& v) { add_salt(o, v); }},
  {"", "--no-stdin", Takes::job, Flag::no_value, [](Options& o, auto&) { o.no_stdin = true; }},
  {"", "--lock-wait", Takes::job, Flag::any_value, [](Options& o, auto& v) { o.lock_wait = parse_age(v); }},
  {"", "--older-than", Takes::limits, Flag::any_value, [](Options& o, auto& v) { o.older_than = parse_age(v); }},
  {"", "--max-size", Takes::limits, Flag::any_value, [](Options& o, auto& v) { o.max_size = parse_size(v); }},
  {"", "--cache", Takes::nothing, Flag::nonempty_value, [](Options& o, auto& v) { o.cache = v; }},
  {"-q", "--quiet", Takes::nothing, Flag::no_value, [](Options& o, auto&) { o.quiet = true; }},
  {"-h", "--help", Takes::nothing, Flag::no_value, [](Options& o, auto&) { o.help = true; }},
};
// clang-format on

// Applies the flag at the front, and returns how many arguments it took.
std::size_t apply_flag(std::span<char* const> arguments, Takes takes, Options& options) {
  const std::string argument = arguments[0];
  const std::string name = argument.substr(0, argument.find('='));
  const Flag* const flag = std::find_if(std::begin(kFlags), std::end(kFlags), [&](const Flag& f) {
    return (name == f.short_form || name == f.long_form) &&
           (f.belongs_to == takes || f.belongs_to == Takes::nothing);
  });
  if (flag == std::end(kFlags)) throw Failure("unknown flag " + name + "; see bxm-memo help");

  const bool attached = name != argument;
  const bool separate = flag->wants != Flag::no_value && !attached;
  if (attached && flag->wants == Flag::no_value) throw Failure(name + " takes no value");
  if (separate && (arguments.size() < 2 || std::string_view(arguments[1]) == "--")) {
    throw Failure(name + " needs a value");
  }
  const std::string value = separate ? arguments[1] : argument.substr(name.size() + attached);
  if (value.empty() && flag->wants == Flag::nonempty_value) throw Failure(name + " is empty");
  flag->apply(options, value);
  return separate ? 2 : 1;
}

// The XDG rules: a variable that is empty or relative does not count.
std::string user_folder(const std::string& variable, std::string_view below_home) {
  std::string base = os::variable(variable).value_or("");
  if (!base.starts_with('/')) {
    const std::optional<std::string> home = os::home_folder();
    if (!home) throw Failure("there is no home folder; set HOME or " + variable);
    base = join(*home, below_home);
  }
  return join(base, "bxm-memo");
}

std::string resolved(const std::string& path) {
  return os::resolve(path.starts_with('/') ? "/" : os::working_folder(), path).path;
}

}  // namespace

Options parse_options(std::span<char* const> arguments, Takes takes) {
  Options options;
  while (!arguments.empty() && std::string_view(arguments[0]) != "--") {
    if (arguments[0][0] != '-') {
      // Guessing that the command starts here would run the second file of an unquoted pattern.
      throw Failure("unexpected argument '" + std::string(arguments[0]) + "'" +
                    (takes == Takes::job ? "; put -- before the command, and quote patterns" : ""));
    }
    arguments = arguments.subspan(apply_flag(arguments, takes, options));
  }
  if (!arguments.empty()) options.command.assign(arguments.begin() + 1, arguments.end());
  if (options.help) return options;

  if (takes != Takes::job) {
    if (!options.command.empty()) throw Failure("unexpected argument '" + options.command[0] + "'");
  } else if (options.command.empty()) {
    throw Failure("there is no command; put it after --");
  } else if (options.outputs.empty()) {
    throw Failure("name at least one output with -o");
  }
  return options;
}

std::string cache_path(const Options& options) {
  const std::string chosen = options.cache.value_or(os::variable("BXM_MEMO_CACHE").value_or(""));
  return chosen.empty() ? user_folder("XDG_CACHE_HOME", ".cache") : chosen;
}

std::string state_path() { return user_folder("XDG_STATE_HOME", ".local/state"); }

std::string cache_folder(const Options& options) {
  std::string folder = resolved(cache_path(options));
  if (os::look_at(folder) && !os::is_folder(folder))
    throw Failure("the cache " + folder + " is not a folder");
  return folder;
}

std::string state_folder() { return resolved(state_path()); }

}  // namespace canon::memo
