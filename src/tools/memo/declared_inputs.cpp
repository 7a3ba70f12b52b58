#include "tools/memo/declared_inputs.hpp"

#include <map>
#include <span>

#include "tools/common/host.hpp"
#include "tools/memo/parallel.hpp"

namespace canon::memo {
namespace {

struct Place {
  std::string path;  // as the user would spell it
  std::string resolved;
  bool is_folder;
};

class Finder {
 public:
  explicit Finder(const Job& job) : job_(job) {}

  void add(const std::string& given) {
    // An absolute path into the project would tie the result to this checkout.
    const std::string path = job_.shown(tidy(given));
    if (os::look_through(path)) {
      const Place place = follow(path, job_.folder, path);
      if (!place.is_folder && os::type_behind(path) != os::FileType::file) {
        throw Failure("input " + given + " is not a regular file or a folder");
      }
      return take(place);
    }
    const char* const start = path.starts_with('/') ? "/" : ".";
    if (has_wildcard(path) && match(follow(start, job_.folder, start), split_path(path))) return;
    const char* const cause =
        given.starts_with('!') ? "names nothing: -i cannot exclude; leave it out"
        : given.contains('{')  ? "names nothing: -i has no {a,b}; give one -i for each"
        : has_wildcard(given)  ? "matches nothing"
        : os::look_at(path)    ? "is a broken link"
                               : "does not exist";
    throw Failure(std::format("input {} {}", given, cause));
  }

  std::map<std::string, std::string> found;  // where each path leads

 private:
  static Place follow(std::string path, const std::string& base, const std::string& name) {
    std::string resolved = os::resolve(base, name);
    const bool is_folder = os::is_folder(resolved);
    return {std::move(path), std::move(resolved), is_folder};
  }

  // Calls `visit` for each name in the folder but the outputs and Memo's own.
  void list(const Place& folder, const std::function<void(const Place&)>& visit) {
    if (std::ranges::contains(open_, folder.resolved)) return;  // a link in a loop
    open_.push_back(folder.resolved);
    for (const auto& [name, type] : os::list_folder(folder.resolved)) {
      Place place{join(folder.path, name), join(folder.resolved, name),
                  type == os::FileType::folder};
      if (type == os::FileType::link) place = follow(place.path, folder.resolved, name);
      if (!job_.owns(place.resolved) && !job_.belongs_to_memo(place.resolved)) visit(place);
    }
    open_.pop_back();
  }

  void take(const Place& place) {
    if (place.is_folder) list(place, [&](const Place& inner) { take(inner); });
    // A folder on the way to an output comes and goes with it.
    const auto holds = [&](const std::string& path) { return within(path, place.resolved); };
    if (std::ranges::none_of(job_.owned, holds) && !holds(job_.cache.folder())) {
      found.emplace(place.path, place.resolved);
    }
  }

  bool match(const Place& place, std::span<const std::string> pattern) {
    if (pattern.empty() || (place.is_folder && pattern.size() == 1 && pattern[0] == "**")) {
      take(place);
      return true;
    }
    if (!place.is_folder) return false;
    const std::string& part = pattern[0];
    if (!has_wildcard(part)) {
      const Place inner = follow(join(place.path, part), place.resolved, part);
      return os::look_at(inner.resolved) && !job_.owns(inner.resolved) &&
             match(inner, pattern.subspan(1));
    }
    bool matched = part == "**" && match(place, pattern.subspan(1));
    list(place, [&](const Place& inner) {
      const std::string name(name_of(inner.path));
      if (name == part || os::matches(part, name)) {
        matched |= match(inner, pattern.subspan(part == "**" ? 0 : 1));
      }
    });
    return matched;
  }

  const Job& job_;
  std::vector<std::string> open_;  // the folders being listed
};

}  // namespace

std::vector<Input> declared_inputs(const Job& job, FileHashes& hashes) {
  Finder finder(job);
  for (const std::string& given : job.options.inputs) finder.add(given);
  const std::vector found(std::from_range, finder.found);
  std::vector<Input> inputs(found.size());
  in_batches(found.size(), [&](std::size_t begin, std::size_t end) {
    os::Looker looker;
    for (std::size_t i = begin; i < end; ++i) {
      const State state = hashes.observe(found[i].second, &looker).state;
      inputs[i] = {{found[i].first}, state.kind};
      if (state.kind != Kind::file) continue;
      inputs[i].mode = state.mode;
      inputs[i].content = state.content;
    }
  });
  return inputs;
}

}  // namespace canon::memo
