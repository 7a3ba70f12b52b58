#include "tools/common/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "tools/common/error.hpp"

namespace canon::os {
namespace {

struct stat stat_of(const Descriptor& file) {
  struct stat facts{};
  must(file.name(), [&] { return ::fstat(file.number(), &facts); });
  return facts;
}

bool wait_for(const Descriptor& file, short event, int milliseconds) {
  pollfd watched{file.number(), event, 0};
  return must(file.name(), [&] { return ::poll(&watched, 1, milliseconds); }) > 0;
}

// A parent may have left a stream non-blocking, and the mode is shared with it, so we wait instead.
template <class Call>
std::size_t transfer(const Descriptor& file, short event, Call call) {
  for (;;) {
    const ssize_t count = retry(call);
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EAGAIN) fail(file.name());
    wait_for(file, event, kForever);
  }
}

}  // namespace

Descriptor::~Descriptor() {
  if (owned_ && number_ >= 0) ::close(number_);
}

Descriptor Descriptor::open(const std::string& path, int flags, unsigned mode) {
  const auto call = [&] { return ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, mode); };
  return {must(path, call), path};
}

Descriptor Descriptor::open_to_read(const std::string& path) { return open(path, O_RDONLY); }

Descriptor Descriptor::borrowed(int number, std::string name) noexcept {
  Descriptor stream(number, std::move(name));
  stream.owned_ = false;
  return stream;
}

void Descriptor::swap(Descriptor& other) noexcept {
  std::swap(number_, other.number_);
  std::swap(owned_, other.owned_);
  name_.swap(other.name_);
}

bool Descriptor::is_terminal() const noexcept { return ::isatty(number_) == 1; }

bool Descriptor::same_file(const Descriptor& other) const {
  const struct stat ours = stat_of(*this);
  const struct stat theirs = stat_of(other);
  return S_ISREG(ours.st_mode) && ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

std::optional<std::uint64_t> Descriptor::size() const {
  const struct stat facts = stat_of(*this);
  if (!S_ISREG(facts.st_mode)) return std::nullopt;
  return facts.st_size;
}

std::optional<std::uint64_t> Descriptor::size_left() const {
  const auto whole = size();
  if (!whole) return std::nullopt;
  return *whole - std::clamp<off_t>(::lseek(number_, 0, SEEK_CUR), 0, static_cast<off_t>(*whole));
}

std::size_t Descriptor::read_some(std::span<char> room) const {
  return transfer(*this, POLLIN, [&] { return ::read(number_, room.data(), room.size()); });
}

bool Descriptor::readable(std::chrono::milliseconds patience) const {
  return wait_for(*this, POLLIN, static_cast<int>(patience.count()));
}

void Descriptor::widen_pipe() const noexcept {
  ::fcntl(number_, F_SETPIPE_SZ, 1 << 20);  // the most that Linux grants by default
}

void Descriptor::write(std::string_view data) const {
  while (!data.empty()) {
    data.remove_prefix(
        transfer(*this, POLLOUT, [&] { return ::write(number_, data.data(), data.size()); }));
  }
}

void Descriptor::sync() const {
  must(name_, [&] { return ::fsync(number_); });
}

void Descriptor::close() {
  const int number = std::exchange(number_, -1);
  // The descriptor is gone even after EINTR, so this is the one call never to retry.
  if (owned_ && number >= 0 && ::close(number) == -1 && errno != EINTR) fail(name_);
}

}  // namespace canon::os
