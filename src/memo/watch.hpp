// Seeing an input come and go while the command runs, which no look before and after can.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "memo/job.hpp"
#include "os/arrivals.hpp"

namespace canon::memo {

// Folders and places are resolved paths.
class Watch {
 public:
  explicit Watch(const Job& job) : job_(job) {}

  // Any new name in the folder that matches would be an input.
  void add_pattern(const std::string& folder, const std::string& pattern);
  // An input is reached through this folder or link.
  void add_step(const std::string& place);

  // A place that was made or replaced since it was added.
  std::optional<std::string> disturbance();

 private:
  struct Folder {
    std::optional<int> number;
    std::optional<os::Facts> facts;
    std::set<std::string> patterns;
    std::set<std::string> names;
  };

  Folder& watched(const std::string& folder);

  const Job& job_;
  os::Arrivals arrivals_;
  std::map<std::string, Folder> folders_;
};

}  // namespace canon::memo
