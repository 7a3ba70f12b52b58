#include "memo/watch.hpp"

#include <algorithm>

#include "memo/paths.hpp"
#include "os/host.hpp"

namespace canon::memo {

// Half of the least that Linux allows a user, whose other programs need some too.
constexpr std::size_t kMostWatches = 4096;

Watch::Folder& Watch::watched(const std::string& folder) {
  const auto [entry, added] = folders_.try_emplace(folder);
  if (added) {
    if (folders_.size() <= kMostWatches) entry->second.number = arrivals_.watch(folder);
    entry->second.facts = os::look_at(folder);
  }
  return entry->second;
}

void Watch::add_pattern(const std::string& folder, const std::string& pattern) {
  watched(folder).patterns.insert(pattern);
}

void Watch::add_step(const std::string& place) {
  watched(std::string(parent_of(place))).names.emplace(name_of(place));
}

std::optional<std::string> Watch::disturbance() {
  const auto arrivals = arrivals_.collect();
  std::multimap<int, std::string> arrived;
  if (arrivals) {
    for (const auto& arrival : *arrivals) arrived.emplace(arrival.folder, arrival.name);
  }
  for (const auto& [path, folder] : folders_) {
    if (!arrivals || !folder.number) {
      // With no list of names, any change to the folder counts, unless an output explains it.
      if (folder.patterns.empty() || job_.skips_some_of(path)) continue;
      const std::optional<os::Facts> now = os::look_at(path);
      if (!now || !folder.facts || now->stamp != folder.facts->stamp) return path;
      continue;
    }
    for (auto [at, end] = arrived.equal_range(*folder.number); at != end; ++at) {
      const std::string& name = at->second;
      const std::string place = join(path, name);
      if (job_.skips(place) || job_.skips_some_of(place)) continue;
      if (folder.names.contains(name) ||
          std::any_of(folder.patterns.begin(), folder.patterns.end(),
                      [&](const std::string& pattern) { return os::matches(pattern, name); })) {
        return place;
      }
    }
  }
  return std::nullopt;
}

}  // namespace canon::memo
