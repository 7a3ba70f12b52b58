// Writing a file so that it is always wholly old or wholly new.
#pragma once

#include <string>

#include "tools/common/descriptor.hpp"

namespace canon::os {

// A new file that takes the place of `path` on commit(), and is removed if that never comes.
// Whatever has the name is replaced, so a link is not followed.
class Replacement {
 public:
  // The new file has `mode` less the umask. Until the commit it has a hidden name beside `path`,
  // or in `folder`, which must be on the same file system.
  explicit Replacement(std::string path, unsigned mode = 0666, std::string folder = {});
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  [[nodiscard]] const Descriptor& file() const noexcept { return file_; }
  [[nodiscard]] const std::string& temporary_path() const noexcept { return temporary_path_; }

  // To outlast a power cut as well as a kill, call file().sync() first.
  void commit();

 private:
  std::string path_;
  std::string temporary_path_;
  Descriptor file_;
  bool committed_ = false;
};

}  // namespace canon::os
