// Learning which names appeared in some folders, even if they have gone again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/descriptor.hpp"

namespace canon::os {

class Arrivals {
 public:
  struct Arrival {
    int folder;  // as watch() returned it
    std::string name;
  };

  // Nothing if the system allows no more watches.
  std::optional<int> watch(const std::string& folder);

  // What was created in or moved into the folders so far; nothing if the kernel lost count.
  std::optional<std::vector<Arrival>> collect();

 private:
  Descriptor queue_;
};

}  // namespace canon::os
