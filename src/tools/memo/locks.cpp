#include "tools/memo/locks.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <thread>

#include "tools/common/error.hpp"
#include "tools/common/files.hpp"
#include "tools/memo/paths.hpp"
#include "tools/memo/records.hpp"
#include "tools/memo/report.hpp"

namespace canon::memo {
namespace {

using namespace std::chrono_literals;

os::Descriptor flock_folder(const std::string& path, int flags) {
  os::Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), path);
  if (os::retry([&] { return ::flock(folder.number(), flags); }) != 0) return {};
  return folder;
}

bool set_lock(const os::Descriptor& file, short type, off_t start, off_t length) {
  const struct flock range{
      .l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length, .l_pid = 0};
  return ::fcntl(file.number(), F_OFD_SETLK, &range) == 0;
}

// Each path has one byte of an empty file, chosen by its hash.
bool lock_path(const os::Descriptor& file, short type, std::string_view path) {
  const auto byte = static_cast<off_t>(std::hash<Digest>()(sha256(path)) >> 2);
  if (set_lock(file, type, byte, 1)) return true;
  if (errno != EAGAIN && errno != EACCES) os::fail("cannot lock " + file.name());
  return false;
}

}  // namespace

os::Descriptor lock_folder(const std::string& path, Sharing sharing) {
  return flock_folder(path, sharing == Sharing::shared ? LOCK_SH : LOCK_EX);
}

os::Descriptor try_lock_folder(const std::string& path) {
  return flock_folder(path, LOCK_EX | LOCK_NB);
}

PathLock::PathLock(const std::string& state_folder, std::vector<std::string> paths)
    : paths_(std::move(paths)) {
  try {
    os::make_folders(state_folder, os::kPrivateFolder);
    file_ = os::Descriptor::open(join(state_folder, "locks"), O_RDWR | O_CREAT, 0600);
  } catch (const std::system_error& failure) {
    throw Failure(
        std::format("{}; set XDG_STATE_HOME to a folder you can write to", failure.what()));
  }
}

bool PathLock::try_lock() {
  // The folders come first, since one of them may be among the paths.
  const auto share_folders = [&](std::string_view path) {
    contested_ = path;
    for (; path != "/"; path = parent_of(path)) {
      if (!lock_path(file_, F_RDLCK, parent_of(path))) return false;
    }
    return true;
  };
  const auto take = [&](const std::string& path) {
    return lock_path(file_, F_WRLCK, contested_ = path);
  };
  if (std::ranges::all_of(paths_, share_folders) && std::ranges::all_of(paths_, take)) return true;
  unlock();
  return false;
}

void PathLock::lock(std::chrono::milliseconds patience, bool quiet) {
  const Clock::time_point start = Clock::now();
  for (auto pause = 1ms; !try_lock(); pause = std::min(2 * pause, 25ms)) {
    const auto waited = Clock::now() - start;
    const std::string other = "another run that uses " + contested_;
    if (waited >= patience) {
      throw Failure(
          std::format("gave up waiting for {} after {} (--lock-wait)", other, show_time(patience)));
    }
    if (waited > 1s && !std::exchange(quiet, true)) say("waiting for " + other);
    std::this_thread::sleep_for(pause);
  }
}

void PathLock::unlock() noexcept { set_lock(file_, F_UNLCK, 0, 0); }

}  // namespace canon::memo
