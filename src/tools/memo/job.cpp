#include "tools/memo/job.hpp"

#include <algorithm>
#include <system_error>

#include "tools/common/host.hpp"
#include "tools/memo/paths.hpp"

namespace canon::memo {
namespace {

constexpr std::string_view kWorkPrefix = ".bxm-memo-";
constexpr std::size_t kWorkDigits = 16;

std::string output_path(const std::string& given) {
  std::vector<std::string> names = split_path(given);
  if (given.starts_with('/') || names.empty() || std::count(names.begin(), names.end(), "..") > 0) {
    throw Failure("output " + given + " is not a relative path below the working folder");
  }
  return tidy(given);
}

// Something that no output may be or hold.
struct Needed {
  std::string what;
  os::Resolved route;
  std::optional<os::Facts> facts;
  bool closed = false;  // no output may lie inside it either
};

void check_apart(const Output& output, const std::vector<Needed>& needed, const Job& job) {
  const std::optional<os::Facts> facts = os::look_at(output.path);
  // A link that some command made is a result like any other, wherever it points.
  const bool foreign_link = facts && facts->type == os::FileType::link &&
                            !job.cache.holds(sha256(os::read_link(output.path)));
  const std::string target = foreign_link ? job.resolve(output.path).path : "";
  const auto inside = [&](const std::string& place) { return within(place, output.place); };
  const auto refuse_link_to = [&](const std::string& place, const std::string& what) {
    if (!foreign_link || !within(place, target)) return;
    throw Failure("output " + output.path + " is a link that leads to " + what +
                  "; if the command makes this link, remove it first");
  };

  for (const Needed& other : needed) {
    const os::Resolved& route = other.route;
    if (inside(route.path) || std::any_of(route.steps.begin(), route.steps.end(), inside) ||
        (facts && other.facts && facts->stamp.same_file(other.facts->stamp))) {
      throw Failure("output " + output.path + " is or holds " + other.what);
    }
    if (other.closed && within(output.place, route.path)) {
      throw Failure("output " + output.path + " is inside " + other.what);
    }
    refuse_link_to(route.path, other.what);
  }
  if (!foreign_link) return;
  for (const Output& other : job.outputs) {
    if (&other != &output) refuse_link_to(other.place, "the output " + other.path);
  }
}

}  // namespace

bool is_work_name(std::string_view name) {
  if (!name.starts_with(kWorkPrefix)) return false;
  name.remove_prefix(kWorkPrefix.size());
  return name.find_first_not_of("0123456789abcdef") == kWorkDigits &&
         (name.substr(kWorkDigits) == ".new" || name.substr(kWorkDigits) == ".old");
}

std::string Output::beside(std::string_view suffix) const {
  // A hash, because the output's own name may be as long as a name can be.
  std::string name(kWorkPrefix);
  return join(parent_of(path),
              name.append(sha256(name_of(path)).hex(), 0, kWorkDigits).append(suffix));
}

std::optional<std::string> Output::obstacle() const {
  std::string folder;
  for (const std::string& name : split_path(parent_of(path))) {
    folder = join(folder, name);
    const std::optional<os::Facts> facts = os::look_at(folder);
    if (facts && facts->type != os::FileType::folder) return folder;
  }
  return std::nullopt;
}

Job::Job(const Options& chosen)
    : options(chosen),
      folder(os::working_folder()),
      state(state_folder()),
      cache(cache_folder(chosen)),
      skipped_{cache.mark(), cache.store(), state} {
  for (const std::string& given : options.outputs) {
    const Output added{output_path(given), join(folder, output_path(given))};
    for (const Output& other : outputs) {
      if (within(added.path, other.path) || within(other.path, added.path)) {
        throw Failure("the outputs " + other.path + " and " + added.path + " overlap");
      }
    }
    outputs.push_back(added);
    skipped_.push_back(added.place);
  }
  std::sort(outputs.begin(), outputs.end(),
            [](const Output& a, const Output& b) { return a.path < b.path; });
  for (const std::string& name : options.variables) {
    if (const std::size_t equals = name.find('='); equals != std::string::npos) {
      throw Failure("-e takes only a name, such as " + name.substr(0, equals));
    }
  }
}

void Job::check_outputs() const {
  std::vector<Needed> needed;
  const auto need = [&](std::string what, const std::string& path, bool closed) {
    needed.push_back({std::move(what), resolve(path), os::look_through(path), closed});
  };
  need("the cache", cache_path(options), true);
  need("the recovery folder", state_path(), true);
  need("the program " + program(), program(), false);
  // What is printed would follow the old output out of the checkout, or go to a removed file.
  for (const char* stream : {"/dev/stdout", "/dev/stderr"}) {
    try {
      const std::optional<os::Facts> facts = os::look_through(stream);
      if (!facts || facts->type != os::FileType::file) continue;
      need("the file that this run prints to", stream, false);
    } catch (const std::system_error&) {
      // Another user opened it for us, in a place that is out of our reach.
    }
  }
  for (const std::string& input : options.inputs) {
    // A pattern is no name.
    if (has_wildcard(input) && !os::look_at(input)) continue;
    need("the input " + input, input, false);
  }

  for (const Output& output : outputs) {
    if (const std::optional<std::string> obstacle = output.obstacle()) {
      throw Failure("output " + output.path + " lies behind " + *obstacle +
                    ", which is a link or not a folder");
    }
    check_apart(output, needed, *this);
  }
}

bool Job::skips(std::string_view place) const {
  return is_work_name(name_of(place)) ||
         std::any_of(skipped_.begin(), skipped_.end(),
                     [&](const std::string& skipped) { return within(place, skipped); });
}

bool Job::skips(const os::Resolved& route) const {
  // A path that only passes through an output, as "gen/../a" does, still needs what it leads to.
  return skips(route.path) ||
         std::any_of(route.steps.begin(), route.steps.end(), [&](const std::string& step) {
           return skips(step) && !os::is_folder(step) && os::look_at(step);
         });
}

bool Job::skips_some_of(std::string_view folder_place) const {
  return std::any_of(skipped_.begin(), skipped_.end(),
                     [&](const std::string& skipped) { return within(skipped, folder_place); });
}

std::string Job::program() const {
  const std::optional<std::string> path = os::find_program(options.command[0]);
  if (!path) throw Failure("the program " + options.command[0] + " was not found in PATH");
  return *path;
}

std::string Job::label() const {
  return options.name.value_or(std::string(name_of(options.command[0])));
}

Digest Job::identity() const {
  if (options.name) return hash_of({Name{*options.name}});
  std::vector<Name> parts;
  parts.reserve(outputs.size() + 1 + options.command.size());
  for (const Output& output : outputs) parts.push_back({output.path});
  parts.emplace_back();  // no output is empty, so this divides the two lists
  for (const std::string& argument : options.command) parts.push_back({argument});
  return hash_of(parts);
}

Digest Job::site() const {
  std::vector<Name> parts{{folder}};
  for (const Output& output : outputs) parts.push_back({output.path});
  return hash_of(parts);
}

}  // namespace canon::memo
