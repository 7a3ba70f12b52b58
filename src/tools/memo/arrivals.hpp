// Learning which names appeared in some folders, even if they have gone again.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "tools/common/descriptor.hpp"

namespace canon::os {

class Arrivals {
 public:
  struct Name {
    int folder;  // as watch() returned it
    std::string text;
  };
  struct Arrival {
    Name name;
    bool is_folder;
    std::optional<Name> former;  // if it was moved here from a watched folder
  };

  // The same number for the same folder. Nothing if it is gone, or no more watches are allowed.
  std::optional<int> watch(const std::string& folder);

  // Calls `wake` whenever there is something to collect, until a stop is requested.
  void listen(const std::stop_token& stop, const std::function<void()>& wake) const;

  // What was made in or moved into the folders since the last call; nothing if the kernel lost
  // count.
  std::optional<std::vector<Arrival>> collect();

 private:
  struct Departure {
    std::uint32_t cookie;
    Name name;
  };

  Descriptor queue_;
  std::deque<Departure> departures_;  // the latest few, newest first
};

}  // namespace canon::os
