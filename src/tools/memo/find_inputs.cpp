#include "tools/memo/find_inputs.hpp"

#include <algorithm>
#include <system_error>
#include <unordered_map>

#include "tools/memo/parallel.hpp"
#include "tools/memo/paths.hpp"
#include "tools/memo/search.hpp"

namespace canon::memo {
namespace {

using os::FileType;

// A name as the job spells it, and where that really is.
struct Spot {
  std::string path;
  std::string place;             // may be empty for a file
  std::optional<FileType> type;  // none for a broken link
};

using Listing = std::vector<os::Listed>;

bool is_standard_stream(const os::Facts& facts) {
  using os::Descriptor;
  const auto is = [&](const Descriptor& stream) {
    return os::facts_of(stream).stamp.same_file(facts.stamp);
  };
  return is(Descriptor::standard_output()) || is(Descriptor::standard_error()) ||
         (facts.type == FileType::pipe && is(Descriptor::standard_input()));
}

class Finder {
 public:
  Finder(const Job& job, Watch* watch) : job_(job), watch_(watch) {}

  void add_declared(const std::string& given) {
    if (os::look_at(given)) {
      const os::Resolved route = follow(given);
      if (job_.skips(route)) throw Failure("input " + given + " is inside an output or the cache");
      const Spot spot{portable(given), route.path, os::type_behind(given)};
      if (spot.type == FileType::folder) list_ahead(spot);
      take(spot);
    } else if (!has_wildcard(given)) {
      throw Failure("input " + given + " does not exist");
    } else if (!add_matches(portable(given))) {
      throw Failure("input pattern " + given + " matches nothing");
    }
  }

  void add_argument(const std::string& argument) {
    std::optional<os::Facts> facts;
    try {
      facts = os::look_through(argument);
    } catch (const std::system_error&) {
      return;  // too long for a name, or out of the command's reach as well
    }
    if (!facts || is_standard_stream(*facts)) return;
    if (facts->type == FileType::pipe) found_.pipe_argument = argument;
    if (facts->type == FileType::file && !job_.skips(follow(argument))) {
      found_.inputs.push_back({{portable(argument)}});
    }
  }

  // Resolves a path, and has the links and folders on the way watched.
  os::Resolved follow(const std::string& path) {
    os::Resolved route = job_.resolve(path);
    if (watch_ == nullptr) return route;
    for (const std::string& step : route.steps) {
      // Folders above the working folder, such as /tmp, are busy, and nobody swaps them.
      if (!within(job_.folder, step)) watch_->add_step(step);
    }
    return route;
  }

  FoundInputs finish() {
    auto& inputs = found_.inputs;
    const auto before = [](const Input& a, const Input& b) { return a.path.text < b.path.text; };
    const auto same = [](const Input& a, const Input& b) { return a.path == b.path; };
    // A walk gives long sorted runs, and often just one with a few arguments after it.
    const auto rest = std::is_sorted_until(inputs.begin(), inputs.end(), before);
    std::stable_sort(rest, inputs.end(), before);
    std::inplace_merge(inputs.begin(), rest, inputs.end(), before);
    inputs.erase(std::unique(inputs.begin(), inputs.end(), same), inputs.end());
    return std::move(found_);
  }

 private:
  // An absolute path into the checkout would tie the key to this checkout.
  [[nodiscard]] std::string portable(const std::string& given) const {
    std::string path = tidy(given);
    return within(path, job_.folder) ? tidy("./" + path.substr(job_.folder.size())) : path;
  }

  // Lists a tree level by level on all cores, for list() to find. Whatever goes wrong is left for
  // list() to meet. A watched folder must be listed only after its watch has begun.
  void list_ahead(const Spot& root) {
    if (watch_ != nullptr) return;
    for (std::vector<std::string> level{root.place}; !level.empty();) {
      std::vector<std::optional<Listing>> listings(level.size());
      in_parallel(level.size(), [&](std::size_t i) {
        try {
          listings[i] = os::list_folder(level[i]);
        } catch (const std::system_error&) {
        }
      });
      std::vector<std::string> next;
      for (std::size_t i = 0; i < level.size(); ++i) {
        if (!listings[i]) continue;
        for (const os::Listed& entry : *listings[i]) {
          if (entry.type != FileType::folder) continue;
          std::string place = join(level[i], entry.name);
          if (!job_.skips(place)) next.push_back(std::move(place));
        }
        listed_ahead_.emplace(std::move(level[i]), std::move(*listings[i]));
      }
      level = std::move(next);
    }
  }

  // Calls `visit` with each name in the folder that the job does not skip.
  template <class Visit>
  void list(const Spot& folder, Visit visit) {
    if (std::find(open_.begin(), open_.end(), folder.place) != open_.end()) {
      throw Failure("input " + folder.path + " is a link in a loop");
    }
    open_.push_back(folder.place);
    const bool by_output = job_.skips_some_of(folder.place);
    auto ahead = listed_ahead_.extract(folder.place);
    const Listing listing = ahead ? std::move(ahead.mapped()) : os::list_folder(folder.path);
    for (const os::Listed& entry : listing) {
      Spot spot{join(folder.path, entry.name), {}, entry.type};
      if (by_output || entry.type != FileType::file) spot.place = join(folder.place, entry.name);
      if (by_output ? job_.skips(spot.place) : is_work_name(entry.name)) continue;
      if (entry.type == FileType::link) {
        const os::Resolved route = job_.resolve(spot.place);
        if (job_.skips(route)) continue;
        spot.place = route.path;
        spot.type = os::type_behind(spot.path);
      }
      visit(entry, std::move(spot));
    }
    open_.pop_back();
  }

  void take(Spot spot) {
    if (!spot.type) throw Failure("input " + spot.path + " is a broken link");
    if (spot.type == FileType::file) return found_.inputs.push_back({{std::move(spot.path)}});
    if (spot.type == FileType::pipe) throw Failure("input " + spot.path + " is a pipe");
    if (spot.type != FileType::folder)
      throw Failure("input " + spot.path + " is not a regular file");

    if (watch_ != nullptr) watch_->add_search(spot.place, Search::for_everything());
    bool empty = true;
    list(spot, [&](const os::Listed& entry, Spot inner) {
      empty = false;
      if (watch_ != nullptr && entry.type == FileType::link) follow(inner.path);
      take(std::move(inner));
    });
    // A folder on the way to an output comes and goes with it.
    if (empty && !job_.skips_some_of(spot.place)) {
      found_.inputs.push_back({{spot.path}, Input::Kind::empty_folder});
    }
  }

  bool add_matches(const std::string& text) {
    std::vector<std::string> pattern = split_path(text);
    std::string base = text.starts_with('/') ? "/" : ".";
    while (pattern.size() > 1 && !has_wildcard(pattern[0])) {
      base = join(base, pattern[0]);
      pattern.erase(pattern.begin());
    }
    if (pattern.empty() || os::type_behind(base) != FileType::folder) return false;
    const os::Resolved route = follow(base);
    if (job_.skips(route)) return false;
    const Spot start{base, route.path, FileType::folder};
    if (pattern[0] == "**") list_ahead(start);
    return match(start, Search(std::move(pattern)));
  }

  // Takes what matches below a folder, listing it once however many parts could apply.
  bool match(const Spot& folder, const Search& search) {
    if (search.takes_everything()) {
      take(folder);
      return true;
    }
    if (watch_ != nullptr) watch_->add_search(folder.place, search);
    bool matched = false;
    list(folder, [&](const os::Listed& entry, Spot spot) {
      const bool whole = search.takes(entry.name);
      const bool may_enter = !whole && (!spot.type || spot.type == FileType::folder);
      const std::optional<Search> inner = may_enter ? search.below(entry.name) : std::nullopt;
      if (!whole && !inner) return;
      // Even if it is broken or leads to no match now, it may not be so for the whole run.
      if (watch_ != nullptr && entry.type == FileType::link) follow(spot.path);
      if (inner && (!spot.type || !match_unless_gone(spot, *inner))) return;
      matched = true;
      if (watch_ != nullptr && entry.type == FileType::folder) follow(spot.path);
      if (whole) take(std::move(spot));
    });
    return matched;
  }

  // `**` passes through folders that other jobs are free to remove.
  bool match_unless_gone(const Spot& folder, const Search& search) {
    const std::size_t depth = open_.size();
    try {
      return match(folder, search);
    } catch (const std::system_error& failure) {
      if (failure.code() != std::errc::no_such_file_or_directory || open_.size() != depth + 1)
        throw;
      open_.pop_back();
      return false;
    }
  }

  const Job& job_;
  Watch* watch_;
  std::vector<std::string> open_;                          // the folders being listed
  std::unordered_map<std::string, Listing> listed_ahead_;  // by place
  FoundInputs found_;
};

}  // namespace

FoundInputs find_inputs(const Job& job, Watch* watch) {
  Finder finder(job, watch);
  for (const std::string& given : job.options.inputs) finder.add_declared(given);
  const std::vector<std::string>& command = job.options.command;
  for (std::size_t i = 1; i < command.size(); ++i) finder.add_argument(command[i]);
  if (watch != nullptr) finder.follow(job.program());
  return finder.finish();
}

}  // namespace canon::memo
