#include "tools/memo/job.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <ranges>
#include <set>

#include "tools/common/files.hpp"
#include "tools/common/host.hpp"

namespace canon::memo {
namespace {

constexpr std::string_view kWorkPrefix = ".bxm-memo-";
constexpr std::size_t kWorkDigits = 16;

// They differ from one shell or login to the next. docs/memo.md lists both sets.
constexpr std::array kNoise{"_",
                            "SHLVL",
                            "PWD",
                            "OLDPWD",
                            "SSH_*",
                            "GPG_TTY",
                            "TMUX*",
                            "STY",
                            "WINDOWID",
                            "*TERM_SESSION_ID",
                            "XDG_SESSION_*",
                            "INVOCATION_ID",
                            "JOURNAL_STREAM",
                            "BXM_MEMO_*"};
constexpr std::array kBasics{"PATH", "HOME", "USER", "LOGNAME", "TMPDIR", "TZ", "LANG", "LC_*"};

bool matches_any(const auto& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const auto& one) { return os::matches(one, name); });
}

std::multimap<std::string, std::string_view> environment() {
  std::multimap<std::string, std::string_view> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    entries.emplace(std::string(*entry, std::strcspn(*entry, "=")), *entry);
  }
  return entries;
}

bool is_passed_on(const Options& options, const std::string& name) {
  return !options.clean_environment || matches_any(kBasics, name) ||
         matches_any(options.variables, name);
}

bool counts(const Options& options, const std::string& name) {
  return matches_any(options.variables, name) ||
         (is_passed_on(options, name) && !matches_any(kNoise, name) &&
          !matches_any(options.ignored_variables, name));
}

std::string resolved(const std::string& path) {
  return os::resolve(path.starts_with('/') ? "/" : os::working_folder(), path);
}

std::string output_path(const std::string& given) {
  const std::vector<std::string> names = split_path(given);
  if (given.starts_with('/') || names.empty() || std::ranges::contains(names, "..")) {
    throw Failure("output " + given + " is not a relative path below the working folder");
  }
  if (given.contains('*') && !os::look_at(given)) {
    throw Failure("output " + given +
                  " is a pattern; -o takes a file or a whole folder, or leave " +
                  "it out, since all that the command writes is stored");
  }
  return tidy(given);
}

Key key_of(const Options& options) {
  Key key;
  for (const std::string& argument : options.command) key.arguments.push_back({argument});
  for (const std::string& path :
       std::set(std::from_range, options.outputs | std::views::transform(output_path))) {
    key.outputs.push_back({path});
  }
  std::set<std::string> settings;
  for (const std::string& name : options.variables) settings.insert("--env=" + name);
  for (const std::string& name : options.ignored_variables) settings.insert("--ignore-env=" + name);
  for (const std::string& setting : settings) {
    if (std::ranges::count(setting, '=') > 1) {
      throw Failure(setting.substr(0, setting.find('=')) + " takes only a name, without a value");
    }
  }
  if (options.clean_environment) settings.insert("--clean-env");
  if (options.allow_network) settings.insert("--allow-network");
  for (const std::string& setting : settings) key.settings.push_back({setting});
  Hasher salt;
  for (const std::string& text : options.salts) salt.add(text + '\0');
  key.salt = salt.digest();
  key.platform = os::platform();
  key.umask = ::umask(0);
  ::umask(key.umask);
  return key;
}

}  // namespace

// The XDG rules: a variable that is empty or relative does not count.
std::string user_folder(const std::string& variable, std::string_view below_home) {
  const std::string chosen = os::variable(variable).value_or("");
  if (chosen.starts_with('/')) return resolved(chosen);
  const std::optional<std::string> home = os::home_folder();
  return resolved(join(home.value_or("/nonexistent"), below_home));
}

std::string cache_folder(const Options& options) {
  const std::string chosen = options.cache.value_or(os::variable("BXM_MEMO_CACHE").value_or(""));
  std::string folder =
      resolved(chosen.empty() ? join(user_folder("XDG_CACHE_HOME", ".cache"), "bxm-memo") : chosen);
  if (os::look_at(folder) && !os::is_folder(folder)) {
    throw Failure("the cache " + folder + " is not a folder");
  }
  return folder;
}

std::string state_folder() {
  return os::resolve(user_folder("XDG_STATE_HOME", ".local/state"), "bxm-memo");
}

std::string work_path(std::string_view path, std::string_view suffix) {
  // A hash, because the name itself may be as long as a name can be.
  const std::string digits = sha256(name_of(path)).hex().substr(0, kWorkDigits);
  return join(parent_of(path), std::format("{}{}{}", kWorkPrefix, digits, suffix));
}

Job::Job(const Options& chosen)
    : options(chosen),
      folder(os::working_folder()),
      shell_folder(os::variable("PWD").value_or("")),
      state(state_folder()),
      cache(cache_folder(chosen)),
      key(key_of(chosen)) {
  if (shell_folder != folder &&
      (!shell_folder.starts_with('/') || resolved(shell_folder) != folder)) {
    shell_folder = folder;
  }
  ProjectPathSearch search(*this);
  Hasher identity;
  identity.add(folder + '\0').add(options.name.value_or("") + '\0');
  for (const std::string& argument : options.command) {
    search.add(argument);
    if (!options.name) identity.add(argument + '\0');
  }
  id = identity.digest();
  for (const auto& [name, entry] : environment()) {
    if (!counts(options, name)) continue;
    variables.push_back({{name}, sha256(entry)});
    search.add(entry);
  }
  names_project = search.found();
  locate_outputs();
}

void Job::locate_outputs() {
  owned.clear();
  for (const OsString& output : key.outputs) {
    const std::string parent = os::resolve(folder, std::string(parent_of(output.text)));
    const std::string path = join(parent, name_of(output.text));
    if (within(cache.folder(), path) || within(state, path) || belongs_to_memo(path)) {
      throw Failure("output " + output.text + " overlaps the cache or the state folder");
    }
    owned.push_back(path);
    const std::string target = os::resolve(parent, path);
    if (target != path && os::is_folder(target) && !within(folder, target)) owned.push_back(target);
  }
}

void Job::clean_environment() const {
  for (const std::string& name : environment() | std::views::keys) {
    if (!is_passed_on(options, name)) ::unsetenv(name.c_str());
  }
}

bool Job::owns(std::string_view path) const {
  return std::ranges::any_of(owned, [&](const std::string& root) { return within(path, root); });
}

bool Job::belongs_to_memo(std::string_view path) const {
  const std::string_view name = name_of(path);
  return cache.owns(path) || within(path, state) ||
         (name.starts_with(kWorkPrefix) && (name.ends_with(".new") || name.ends_with(".old")) &&
          name.size() == kWorkPrefix.size() + kWorkDigits + 4 &&
          is_hex(name.substr(kWorkPrefix.size(), kWorkDigits)));
}

std::string Job::shown(std::string_view path) const {
  return within(path, folder) ? relative_to(folder, path) : std::string(path);
}

std::string Job::label() const {
  return options.name.value_or(std::string(name_of(options.command[0])));
}

ProjectPathSearch& ProjectPathSearch::add(std::string_view piece) {
  const auto holds = [&](std::string_view text, const std::string& path) {
    return ::memmem(text.data(), text.size(), path.data(), path.size()) != nullptr;
  };
  const std::size_t longest = std::max(job_.folder.size(), job_.shell_folder.size());
  tail_ += piece.substr(0, longest);
  for (const std::string_view text : {std::string_view(tail_), piece}) {
    found_ = found_ || holds(text, job_.folder) ||
             (job_.shell_folder != job_.folder && holds(text, job_.shell_folder));
  }
  if (piece.size() > longest) tail_ = piece.substr(piece.size() - longest);
  tail_.erase(0, tail_.size() - std::min(tail_.size(), longest));
  return *this;
}

}  // namespace canon::memo
