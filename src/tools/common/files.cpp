#include "tools/common/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <memory>

#include "tools/common/error.hpp"

namespace canon::os {
namespace {

constexpr unsigned kPermissionBits = 07777;

FileType type_of(mode_t mode) {
  switch (mode & S_IFMT) {
    case S_IFREG: return FileType::file;
    case S_IFDIR: return FileType::folder;
    case S_IFLNK: return FileType::link;
    case S_IFIFO: return FileType::pipe;
    case S_IFSOCK: return FileType::socket;
    default: return FileType::other;
  }
}

// A time past the year 2262 wraps around, which still tells it from its neighbours.
std::int64_t nanoseconds(const timespec& time) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

Facts to_facts(const struct stat& raw) {
  return {type_of(raw.st_mode),
          raw.st_mode & kPermissionBits,
          {static_cast<std::int64_t>(raw.st_dev), static_cast<std::int64_t>(raw.st_ino),
           raw.st_size, nanoseconds(raw.st_mtim), nanoseconds(raw.st_ctim)},
          raw.st_uid,
          raw.st_nlink};
}

std::optional<Facts> look(const std::string& path, int flags, int folder = AT_FDCWD,
                          std::size_t skipped = 0) {
  struct stat raw;
  if (retry([&] { return ::fstatat(folder, path.c_str() + skipped, &raw, flags); }) == 0) {
    return to_facts(raw);
  }
  if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP) return std::nullopt;
  fail(path);
}

std::string parent_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1));
}

void follow(std::string& so_far, std::string_view path, int& links_left) {
  if (path.starts_with('/')) so_far = "/";
  while (!path.empty()) {
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    if (name.empty() || name == ".") continue;
    if (name == "..") {
      so_far = parent_of(so_far);
      continue;
    }
    const std::string step = (so_far == "/" ? "/" : so_far + '/').append(name);
    struct stat status{};
    if (::lstat(step.c_str(), &status) == 0 && S_ISLNK(status.st_mode) && --links_left >= 0) {
      follow(so_far, read_link(step), links_left);
    } else {
      so_far = step;
    }
  }
}

void copy_content(const std::string& from, const std::string& to) {
  const Descriptor source = open_regular(from);
  Descriptor copy = create_file(to, 0600);
  while (must(to, [&] { return ::sendfile(copy.number(), source.number(), nullptr, 1 << 30); })) {
  }
  copy.close();
}

}  // namespace

std::optional<Facts> look_at(const std::string& path) { return look(path, AT_SYMLINK_NOFOLLOW); }

std::optional<Facts> look_through(const std::string& path) { return look(path, 0); }

std::optional<FileType> type_behind(const std::string& path) {
  const std::optional<Facts> facts = look_through(path);
  return facts ? std::optional(facts->type) : std::nullopt;
}

std::optional<Facts> Looker::look_at(const std::string& path) {
  const std::string_view prefix(path.data(), path.rfind('/') + 1);
  if (prefix != prefix_) {
    prefix_ = prefix;
    folder_ = {};
  } else if (!folder_ && !prefix.empty()) {
    folder_ = Descriptor(::open(prefix_.c_str(), O_PATH | O_CLOEXEC), {});
  }
  return folder_ ? look(path, AT_SYMLINK_NOFOLLOW, folder_.number(), prefix.size())
                 : os::look_at(path);
}

Facts facts_of(const Descriptor& file) {
  struct stat raw;
  must(file.name(), [&] { return ::fstat(file.number(), &raw); });
  return to_facts(raw);
}

bool is_folder(const std::string& path) {
  const std::optional<Facts> facts = look_at(path);
  return facts && facts->type == FileType::folder;
}

bool has_hung_up(const Descriptor& file) {
  pollfd state{file.number(), 0, 0};
  return !file || (::poll(&state, 1, 0) > 0 && (state.revents & POLLHUP) != 0);
}

bool can_change(const std::string& folder) {
  struct stat raw;
  return ::access(folder.c_str(), W_OK | X_OK) == 0 ||
         (::stat(folder.c_str(), &raw) == 0 && raw.st_uid == ::geteuid());
}

bool is_null_device(const Descriptor& file) {
  struct stat raw;
  struct stat null;
  return ::fstat(file.number(), &raw) == 0 && S_ISCHR(raw.st_mode) &&
         ::stat("/dev/null", &null) == 0 && raw.st_rdev == null.st_rdev;
}

std::vector<Listed> list_folder(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path.c_str()), ::closedir);
  if (!folder) fail(path);
  std::vector<Listed> listing;
  for (;;) {
    errno = 0;
    const dirent* entry = ::readdir(folder.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    if (entry->d_type != DT_UNKNOWN) {
      listing.push_back({std::string(name), type_of(DTTOIF(entry->d_type))});
    } else if (const auto facts = look_at((path + '/').append(name))) {
      listing.push_back({std::string(name), facts->type});
    }
  }
  if (errno != 0) fail(path);
  std::sort(listing.begin(), listing.end(),
            [](const Listed& a, const Listed& b) { return a.name < b.name; });
  return listing;
}

std::string read_link(const std::string& path) {
  char target[PATH_MAX];
  const ssize_t size = must(path, [&] { return ::readlink(path.c_str(), target, sizeof target); });
  return {target, static_cast<std::size_t>(size)};
}

std::string resolve(const std::string& base, const std::string& path) {
  std::string resolved = base;
  int links_left = kMostLinks;
  follow(resolved, path, links_left);
  return resolved;
}

Descriptor open_regular(const std::string& path) {
  Descriptor file = Descriptor::open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  if (facts_of(file).type != FileType::file) fail(path + " is not a regular file", EINVAL);
  return file;
}

Descriptor create_file(const std::string& path, unsigned mode) {
  return Descriptor::open(path, O_RDWR | O_CREAT | O_EXCL, mode);
}

Descriptor create_unnamed_file(const std::string& folder) {
  std::string path = folder + "/bxm-XXXXXX";
  const std::string name = "a temporary file in " + folder;
  Descriptor file(must(name, [&] { return ::mkostemp(path.data(), O_CLOEXEC); }), name);
  must(name, [&] { return ::unlink(path.c_str()); });
  return file;
}

std::size_t read_at(const Descriptor& file, std::uint64_t offset, std::span<char> room) {
  return must(file.name(), [&] {
    return ::pread(file.number(), room.data(), room.size(), static_cast<off_t>(offset));
  });
}

std::uint64_t position(const Descriptor& file) {
  return must(file.name(), [&] { return ::lseek(file.number(), 0, SEEK_CUR); });
}

bool make_folder(const std::string& path, unsigned mode) {
  if (::mkdir(path.c_str(), mode) == 0) return true;
  if (errno != EEXIST) fail(path);
  return false;
}

std::vector<std::string> make_folders(const std::string& path, unsigned mode) {
  if (look_through(path)) return {};
  std::vector<std::string> made = make_folders(parent_of(path), mode);
  if (make_folder(path, mode)) made.push_back(path);
  return made;
}

void make_link(const std::string& target, const std::string& path) {
  must(path, [&] { return ::symlink(target.c_str(), path.c_str()); });
}

void set_mode(const std::string& path, unsigned mode) {
  must(path, [&] { return ::fchmodat(AT_FDCWD, path.c_str(), mode, 0); });
}

void set_mode(const Descriptor& file, unsigned mode) {
  must(file.name(), [&] { return ::fchmod(file.number(), mode); });
}

void touch(const std::string& path) noexcept {
  ::utimensat(AT_FDCWD, path.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
}

bool try_rename(const std::string& from, const std::string& to) {
  const auto attempt = [&] { return std::rename(from.c_str(), to.c_str()) == 0 ? 0 : errno; };
  int failure = attempt();
  if (failure == EACCES) {
    // A folder that gets a new parent must be writable, for the sake of its "..".
    const std::optional<Facts> facts = look_at(from);
    if (facts && facts->type == FileType::folder && (facts->mode & S_IWUSR) == 0) {
      set_mode(from, facts->mode | S_IWUSR);
      failure = attempt();
      set_mode(failure == 0 ? to : from, facts->mode);
    }
  }
  if (failure != 0 && failure != EXDEV) fail("cannot move " + from + " to " + to, failure);
  return failure == 0;
}

void rename(const std::string& from, const std::string& to) {
  if (!try_rename(from, to)) fail("cannot move " + from + " to " + to, EXDEV);
}

bool duplicate(const std::string& from, const std::string& to) {
  struct stat raw;
  must(from, [&] { return ::lstat(from.c_str(), &raw); });
  bool copied = !S_ISDIR(raw.st_mode);
  if (S_ISDIR(raw.st_mode)) {
    if (!make_folder(to, 0700)) fail(to, EEXIST);
    for (const Listed& entry : list_folder(from)) {
      copied |= duplicate(from + '/' + entry.name, to + '/' + entry.name);
    }
  } else if (::linkat(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), 0) == 0) {
    return false;
  } else if (S_ISREG(raw.st_mode)) {
    copy_content(from, to);
  } else if (S_ISLNK(raw.st_mode)) {
    make_link(read_link(from), to);
  } else {
    must(to, [&] { return ::mknod(to.c_str(), raw.st_mode, raw.st_rdev); });
  }
  if (!S_ISLNK(raw.st_mode)) set_mode(to, raw.st_mode & kPermissionBits);
  const timespec times[] = {raw.st_atim, raw.st_mtim};
  must(to, [&] { return ::utimensat(AT_FDCWD, to.c_str(), times, AT_SYMLINK_NOFOLLOW); });
  return copied;
}

void sync_file_system(const std::string& folder) {
  const Descriptor handle = Descriptor::open_to_read(folder);
  must(folder, [&] { return ::syncfs(handle.number()); });
}

void remove_tree(const std::string& path) {
  const std::optional<Facts> facts = look_at(path);
  if (!facts) return;
  const bool folder = facts->type == FileType::folder;
  if (folder) {
    if ((facts->mode & S_IRWXU) != S_IRWXU) set_mode(path, facts->mode | S_IRWXU);
    for (const Listed& entry : list_folder(path)) remove_tree(path + '/' + entry.name);
  }
  if (::unlinkat(AT_FDCWD, path.c_str(), folder ? AT_REMOVEDIR : 0) != 0 && errno != ENOENT) {
    fail("cannot remove " + path);
  }
}

bool remove_empty_folder(const std::string& path) noexcept { return ::rmdir(path.c_str()) == 0; }

}  // namespace canon::os
