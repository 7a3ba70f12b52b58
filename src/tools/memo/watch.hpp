// Seeing an input come and go while the command runs, which no look before and after can.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "tools/memo/arrivals.hpp"
#include "tools/memo/job.hpp"
#include "tools/memo/search.hpp"

namespace canon::memo {

// Folders and places are resolved paths. Call the functions in this order.
class Watch {
 public:
  explicit Watch(const Job& job) : job_(job) {}

  // Any new name in the folder that the search takes would be an input.
  void add_search(const std::string& folder, const Search& search);
  // An input is reached through this folder or link.
  void add_step(const std::string& place);
  // What is moved to this place, or into it, was no input.
  void add_output(const std::string& place);

  // From now on a thread looks into each new folder that a search would, while it is still there.
  void follow();

  // What was made or replaced since it was added, in words.
  std::optional<std::string> disturbance();

 private:
  struct Folder {
    std::optional<int> number;
    std::optional<os::Stamp> stamp;
    std::set<Search> searches;
    std::map<std::string, std::optional<os::Stamp>> steps;
  };

  Folder& watched(const std::string& path);
  void start_watching(const std::string& path, Folder& folder);
  void catch_up();
  std::vector<std::string> places_of(const os::Arrivals::Name& name);
  void note(const std::string& place, bool is_folder);
  void examine(const std::string& place, bool is_folder, const Search& search);
  void explore(const std::string& path, const Search& search);
  void note_move(const std::string& from, const std::string& to);

  const Job& job_;
  os::Arrivals arrivals_;
  bool lost_count_ = false;
  std::map<std::string, Folder> folders_;
  std::map<int, std::set<std::string>> paths_;  // by number; a folder that is moved has several
  std::set<std::string> changed_;
  std::set<std::string> unseen_;  // folders that were gone before they could be searched
  std::jthread follower_;
};

}  // namespace canon::memo
