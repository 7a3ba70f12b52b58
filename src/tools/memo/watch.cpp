#include "tools/memo/watch.hpp"

#include <algorithm>
#include <system_error>

#include "tools/common/interrupts.hpp"
#include "tools/memo/paths.hpp"

namespace canon::memo {
namespace {

// Half of the least that Linux allows a user, whose other programs need some too.
constexpr std::size_t kMostWatches = 4096;

std::optional<os::Stamp> stamp_at(const std::string& place) {
  const std::optional<os::Facts> facts = os::look_at(place);
  return facts ? std::optional(facts->stamp) : std::nullopt;
}

}  // namespace

void Watch::start_watching(const std::string& path, Folder& folder) {
  // Above an output a stamp proves nothing, since the output changes it.
  const bool allowed = folders_.size() <= kMostWatches || job_.skips_some_of(path);
  folder.number = allowed ? arrivals_.watch(path) : std::nullopt;
  if (folder.number) paths_[*folder.number].insert(path);
  if (!folder.stamp) folder.stamp = stamp_at(path);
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
  Folder& folder = watched(std::string(parent_of(place)));
  // A folder on the way to an output comes and goes with it.
  if (job_.skips(place) || job_.skips_some_of(place)) return;
  const auto [step, added] = folder.steps.try_emplace(std::string(name_of(place)));
  if (added) step->second = stamp_at(place);
}

void Watch::add_output(const std::string& place) {
  for (std::string_view path = place; path != job_.folder; path = parent_of(path)) {
    watched(std::string(path));
  }
  watched(job_.folder);
}

void Watch::follow() {
  const os::HeldSignals held;  // by the new thread for good, so that they reach the main one
  try {
    follower_ = std::jthread([this](const std::stop_token& stop) {
      try {
        arrivals_.listen(stop, [this] { catch_up(); });
      } catch (const std::exception&) {
        lost_count_ = true;
      }
    });
  } catch (const std::system_error&) {
    // With no thread, disturbance() catches up on everything.
  }
}

void Watch::catch_up() {
  const auto arrivals = arrivals_.collect();
  if (!arrivals) {
    lost_count_ = true;
    return;
  }
  for (const auto& arrival : *arrivals) {
    for (const std::string& place : places_of(arrival.name)) {
      note(place, arrival.is_folder);
      if (!arrival.former) continue;
      for (const std::string& former : places_of(*arrival.former)) note_move(former, place);
    }
  }
}

std::vector<std::string> Watch::places_of(const os::Arrivals::Name& name) {
  std::vector<std::string> places;
  for (const std::string& path : paths_[name.folder]) places.push_back(join(path, name.text));
  return places;
}

void Watch::note(const std::string& place, bool is_folder) {
  if (!job_.skips(place)) {
    const Folder& parent = folders_[std::string(parent_of(place))];
    if (parent.steps.contains(std::string(name_of(place)))) changed_.insert(place);
    // A copy, since a link may lead back here.
    for (const Search& search : std::set(parent.searches)) examine(place, is_folder, search);
  }
  if (is_folder && job_.skips_some_of(place)) start_watching(place, folders_[place]);
}

void Watch::examine(const std::string& place, bool is_folder, const Search& search) {
  const std::string name(name_of(place));
  const bool taken = search.takes(name);
  if (taken && !job_.skips_some_of(place)) {
    changed_.insert(place);
    return;
  }
  const std::optional<Search> inner = taken ? Search::for_everything() : search.below(name);
  if (!inner) return;
  try {
    if (is_folder) return explore(place, *inner);
    if (os::type_behind(place) != os::FileType::folder) return;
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
  const bool is_new = folder.searches.insert(search).second || folder.number != before;
  if (!is_new) return;
  for (const os::Listed& entry : os::list_folder(path)) {
    const std::string place = join(path, entry.name);
    if (!job_.skips(place)) examine(place, entry.type == os::FileType::folder, search);
  }
}

void Watch::note_move(const std::string& from, const std::string& to) {
  if (job_.skips(to)) {
    // It was an output in the making.
    const auto is_inside = [&](const std::string& place) { return within(place, from); };
    std::erase_if(changed_, is_inside);
    std::erase_if(unseen_, is_inside);
    for (auto at = folders_.lower_bound(from); at != folders_.end() && at->first.starts_with(from);
         ++at) {
      if (is_inside(at->first)) at->second = {};
    }
  } else if (unseen_.contains(from) && folders_.contains(to) &&
             std::ranges::includes(folders_[to].searches, folders_[from].searches)) {
    // It has been searched under its new name.
    unseen_.erase(from);
    folders_[from] = {};
  }
}

std::optional<std::string> Watch::disturbance() {
  follower_ = {};
  catch_up();
  std::set<std::string> unwatched;
  for (const auto& [path, folder] : folders_) {
    if (folder.number && !lost_count_) continue;
    // With no list of names, any change to a stamp counts.
    if (!folder.searches.empty() && (!folder.stamp || stamp_at(path) != folder.stamp))
      unwatched.insert(path);
    for (const auto& [name, stamp] : folder.steps) {
      const std::string place = join(path, name);
      if (stamp_at(place) != stamp) changed_.insert(place);
    }
  }
  const auto first = [&](const std::set<std::string>& places) {
    const std::string& place = *places.begin();
    const bool below = within(parent_of(place), job_.folder) && job_.folder != "/";
    return place.substr(below ? job_.folder.size() + 1 : 0);
  };
  if (!changed_.empty()) {
    return "input " + first(changed_) +
           (stamp_at(*changed_.begin()) ? " changed" : " came and went");
  }
  if (!unseen_.empty()) return "new folder " + first(unseen_) + " could not be searched for inputs";
  if (unwatched.empty()) return std::nullopt;
  return "folder " + first(unwatched) + ", which could not be watched for inputs, changed";
}

}  // namespace canon::memo
