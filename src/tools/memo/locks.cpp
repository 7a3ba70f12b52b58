#include "tools/memo/locks.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "tools/common/error.hpp"

namespace canon::os {
namespace {

// Clear of the numbers that shell scripts and make's job server use, and yet below 64: growing the
// table of descriptors can take milliseconds.
constexpr int kLeastInheritedNumber = 50;

Descriptor take(const std::string& path, Sharing sharing, int flags) {
  Descriptor folder = Descriptor::open(path, O_RDONLY | O_DIRECTORY);
  flags |= sharing == Sharing::shared ? LOCK_SH : LOCK_EX;
  if (retry([&] { return ::flock(folder.number(), flags); }) == 0) return folder;
  if (errno != EWOULDBLOCK) fail("cannot lock " + path);
  return {};
}

struct flock range(short type, std::uint64_t start, off_t length) {
  struct flock request{};
  request.l_type = type;
  request.l_whence = SEEK_SET;
  request.l_start = static_cast<off_t>(start);
  request.l_len = length;
  return request;
}

}  // namespace

Descriptor lock_folder(const std::string& path, Sharing sharing) { return take(path, sharing, 0); }

Descriptor try_lock_folder(const std::string& path, Sharing sharing) {
  return take(path, sharing, LOCK_NB);
}

LockTable::LockTable(const std::string& path)
    : file_(Descriptor::open(path, O_RDWR | O_CREAT, 0600)) {
  const int moved = ::fcntl(file_.number(), F_DUPFD_CLOEXEC, kLeastInheritedNumber);
  if (moved >= 0) file_ = Descriptor(moved, path);
}

bool LockTable::try_lock(std::uint64_t number, Sharing sharing) {
  struct flock request = range(sharing == Sharing::shared ? F_RDLCK : F_WRLCK, number, 1);
  if (::fcntl(file_.number(), F_OFD_SETLK, &request) == 0) return true;
  if (errno != EAGAIN && errno != EACCES) fail("cannot lock " + file_.name());
  return false;
}

bool LockTable::is_held_by_another(std::uint64_t number) const {
  struct flock request = range(F_WRLCK, number, 1);
  must(file_.name(), [&] { return ::fcntl(file_.number(), F_OFD_GETLK, &request); });
  return request.l_type != F_UNLCK;
}

void LockTable::unlock_all() noexcept {
  struct flock request = range(F_UNLCK, 0, 0);
  ::fcntl(file_.number(), F_OFD_SETLK, &request);
}

}  // namespace canon::os
