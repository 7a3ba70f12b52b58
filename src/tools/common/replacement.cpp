#include "tools/common/replacement.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "tools/common/error.hpp"
#include "tools/common/system.hpp"

namespace canon::os {

// mkstemp would not do: it ignores the umask and the folder's default ACL.
Replacement::Replacement(std::string path, unsigned mode, std::string folder)
    : path_(std::move(path)) {
  temporary_path_ =
      folder.empty() ? path_.substr(0, path_.rfind('/') + 1) : std::move(folder) + '/';
  temporary_path_ += ".bxm-" + std::to_string(random_bits()) + ".tmp";
  const auto create = [&] {
    return ::open(temporary_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  };
  file_ = Descriptor(must(path_, create), path_);
}

Replacement::~Replacement() {
  if (!committed_) ::unlink(temporary_path_.c_str());
}

void Replacement::commit() {
  file_.close();
  must(path_, [&] { return std::rename(temporary_path_.c_str(), path_.c_str()); });
  committed_ = true;
}

}  // namespace canon::os
