#include "memo/watch.hpp"

#include <system_error>

#include "memo/paths.hpp"
#include "os/interrupts.hpp"

namespace canon::memo {

// Half of the least that Linux allows a user, whose other programs need some too.
constexpr std::size_t kMostWatches = 4096;

void Watch::start_watching(const std::string& path, Folder& folder) {
  folder.number = folders_.size() <= kMostWatches ? arrivals_.watch(path) : std::nullopt;
  if (folder.number) paths_[*folder.number].insert(path);
  if (!folder.facts) folder.facts = os::look_at(path);
}

Watch::Folder& Watch::watched(const std::string& path) {
  const auto [entry, added] = folders_.try_emplace(path);
  if (added) start_watching(path, entry->second);
  return entry->second;
}

void Watch::add_search(const std::string& folder, const Search& search) {
  watched(folder).searches.insert(search);
}

void Watch::add_step(const std::string& place) {
  watched(std::string(parent_of(place))).steps.emplace(name_of(place));
}

void Watch::follow() {
  const os::HeldSignals held;  // by the new thread for good, so that they reach the main one
  follower_ = std::jthread([this](const std::stop_token& stop) {
    try {
      while (arrivals_.wait(stop)) catch_up();
    } catch (const std::exception&) {
      lost_count_ = true;
    }
  });
}

void Watch::catch_up() {
  const auto arrivals = arrivals_.collect();
  if (!arrivals) {
    lost_count_ = true;
    return;
  }
  for (const auto& arrival : *arrivals) note(arrival);
}

// The loops run over copies, since what they find may change the originals.
void Watch::note(const os::Arrivals::Arrival& arrival) {
  for (const std::string& path : std::set(paths_[arrival.name.folder])) {
    const std::string place = join(path, arrival.name.text);
    if (!job_.skips(place)) {
      const Folder& folder = folders_[path];
      if (folder.steps.contains(arrival.name.text) && !job_.skips_some_of(place)) {
        changed_.insert(place);
      }
      for (const Search& search : std::set(folder.searches)) {
        examine(place, arrival.is_folder, search);
      }
    } else if (arrival.former) {
      // It was an output in the making.
      for (const std::string& from : std::set(paths_[arrival.former->folder])) {
        forget(join(from, arrival.former->text));
      }
    }
  }
}

void Watch::examine(const std::string& place, bool is_folder, const Search& search) {
  const std::string name(name_of(place));
  // A folder on the way to an output comes and goes with it.
  if (search.takes(name) && !job_.skips_some_of(place)) {
    changed_.insert(place);
    return;
  }
  const std::optional<Search> inner = search.below(name);
  if (!inner) return;
  try {
    if (is_folder) return explore(place, *inner);
    const std::optional<os::Facts> facts = os::look_through(place);
    if (!facts || facts->type != os::FileType::folder) return;
    const os::Resolved route = job_.resolve(place);
    if (!job_.skips(route)) explore(route.path, *inner);
  } catch (const std::system_error&) {
    unseen_.insert(place);
  }
}

void Watch::explore(const std::string& path, const Search& search) {
  Folder& folder = folders_[path];
  const std::optional<int> before = folder.number;
  start_watching(path, folder);
  if (!folder.searches.insert(search).second && folder.number == before) return;
  for (const os::Listed& entry : os::list_folder(path)) {
    const std::string place = join(path, entry.name);
    if (!job_.skips(place)) examine(place, entry.type == os::FileType::folder, search);
  }
}

void Watch::forget(const std::string& place) {
  const auto is_inside = [&](const std::string& other) { return within(other, place); };
  std::erase_if(changed_, is_inside);
  std::erase_if(unseen_, is_inside);
  for (auto at = folders_.lower_bound(place); at != folders_.end() && at->first.starts_with(place);
       ++at) {
    if (is_inside(at->first)) at->second = {};
  }
}

std::optional<std::string> Watch::disturbance() {
  follower_ = {};
  catch_up();
  const auto shown = [&](const std::string& place) {
    const bool below = within(parent_of(place), job_.folder) && job_.folder != "/";
    return place.substr(below ? job_.folder.size() + 1 : 0);
  };
  if (!changed_.empty()) return "input " + shown(*changed_.begin()) + " changed";
  if (!unseen_.empty()) {
    return "folder " + shown(*unseen_.begin()) + ", which an input pattern searches, came and went";
  }
  for (const auto& [path, folder] : folders_) {
    if (folder.number && !lost_count_) continue;
    // With no list of names, any change to the folder counts, unless an output explains it.
    if (folder.searches.empty() || job_.skips_some_of(path)) continue;
    const std::optional<os::Facts> now = os::look_at(path);
    if (!now || !folder.facts || now->stamp != folder.facts->stamp) {
      return "input " + shown(path) + " changed";
    }
  }
  return std::nullopt;
}

}  // namespace canon::memo
