#include "tools/common/output_file.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <ranges>
#include <stdexcept>

#include "tools/common/error.hpp"
#include "tools/common/interrupts.hpp"

namespace canon::os {
namespace {

std::atomic<const char*> unfinished_file = nullptr;

void remove_unfinished_file(int number) {
  if (const char* const path = unfinished_file.load()) ::unlink(path);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// Handles each signal that would end the process as things stand.
void remove_on_signal(const std::string& path) {
  constexpr std::array kHarmless{SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
  unfinished_file = path.c_str();
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action{};
    if (std::ranges::contains(kHarmless, number) || ::sigaction(number, nullptr, &action) != 0 ||
        action.sa_handler != SIG_DFL) {
      continue;
    }
    action.sa_handler = remove_unfinished_file;
    ::sigaction(number, &action, nullptr);
  }
}

// The name at the end of a chain of links, which need not exist. None if the chain leads through
// /proc, whose links stand for open descriptors and not for names.
std::optional<std::string> follow_links(const std::string& first) {
  std::string path = first;
  std::string target(PATH_MAX, '\0');
  for (int links = 0; links <= kMostLinks; ++links) {
    const ssize_t size = ::readlink(path.c_str(), target.data(), target.size());
    if (size == -1) return path;
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    struct statfs system{};
    if (::statfs((folder + '.').c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC) {
      // The link's mode is the descriptor's. Opening it anew could write to a file that we read.
      struct stat link{};
      if (::lstat(path.c_str(), &link) == 0 && (link.st_mode & S_IWUSR) == 0) fail(first, EBADF);
      return std::nullopt;
    }
    path = (target.front() == '/' ? "" : folder) + target.substr(0, size);
  }
  fail(path, ELOOP);
}

// The ACL is one of them.
void copy_extended_attributes(const std::string& path, const Descriptor& file) {
  ::fremovexattr(file.number(), "system.posix_acl_access");  // one that the folder handed down
  std::string names(XATTR_LIST_MAX, '\0');
  names.resize(std::max<ssize_t>(0, ::listxattr(path.c_str(), names.data(), names.size())));
  std::string value(XATTR_SIZE_MAX, '\0');
  for (const auto part : std::views::split(names, '\0')) {
    const std::string name(part.begin(), part.end());
    // These vouch for the old content, and writing in place would drop or renew them too.
    if (name == "security.capability" || name == "security.ima" || name == "security.evm") continue;
    const ssize_t size = ::getxattr(path.c_str(), name.c_str(), value.data(), value.size());
    if (size == -1) continue;
    // Where we may not choose a security label, the system has given one.
    if (::fsetxattr(file.number(), name.c_str(), value.data(), size, 0) == -1 &&
        !name.starts_with("security.")) {
      fail(path);
    }
  }
}

// Returns the mode for the new file, in which no right passes to another owner or group.
unsigned copy_owner(const struct stat& old, const Descriptor& file) {
  const bool same_group = ::fchown(file.number(), static_cast<uid_t>(-1), old.st_gid) == 0;
  const bool same_owner = ::fchown(file.number(), old.st_uid, static_cast<gid_t>(-1)) == 0;
  return old.st_mode & (S_ISVTX | S_IRWXU | S_IRWXO | (same_owner ? S_ISUID : 0) |
                        (same_group ? S_ISGID | S_IRWXG : 0));
}

// Linux refuses a read lease on a file that is open for writing. A network file system also refuses
// one that its server has not granted, and only the owner may ask, so this can miss a writer.
bool has_writer(const std::string& path) {
  const Descriptor file = Descriptor::open_to_read(path);
  ::fcntl(file.number(), F_SETSIG, SIGURG);  // sent if the lease is broken; SIGIO would end us
  if (::fcntl(file.number(), F_SETLEASE, F_RDLCK) == 0 || errno != EAGAIN) return false;
  struct statfs system{};
  must(path, [&] { return ::fstatfs(file.number(), &system); });
  constexpr std::array<unsigned, 3> kRemote{NFS_SUPER_MAGIC, CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC};
  return !std::ranges::contains(kRemote, static_cast<unsigned>(system.f_type));
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : path_(path) {
  struct stat old{};
  const bool existed = ::stat(path.c_str(), &old) == 0;
  if (!existed && errno != ENOENT) fail(path);

  const auto target = follow_links(path);
  if (!target || (existed && !S_ISREG(old.st_mode))) {
    // Appending keeps what `-o /dev/stdout >> log` already holds.
    direct_ = Descriptor::open(path, O_WRONLY | (S_ISREG(old.st_mode) ? O_APPEND : 0));
    return;
  }
  // Renaming would get round the protection of a read-only file.
  if (existed) must(path, [&] { return ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS); });
  const HeldSignals held;  // until the handler knows of the temporary file
  replacement_.emplace(*target, existed ? 0600 : 0666);
  if (existed) {
    mode_ = copy_owner(old, file());
    copy_extended_attributes(path, file());
  }
  remove_on_signal(replacement_->temporary_path());
}

OutputFile::~OutputFile() {
  const HeldSignals held;
  unfinished_file = nullptr;
  replacement_.reset();
}

bool OutputFile::replaces(const Stamp& input) {
  const auto present = replacement_ ? look_through(path_) : std::nullopt;
  if (!present || !present->stamp.same_file(input)) return false;
  if (!as_read_) as_read_ = input;
  return true;
}

void OutputFile::confirm_no_other_writer() const {
  const bool is_open = has_writer(path_);
  const auto present = look_through(path_);
  const auto refuse = [&](const char* problem) {
    throw std::runtime_error(path_ + ": " + problem + ", so it was not replaced");
  };
  if (!present || present->stamp != as_read_) refuse("the file changed while it was being read");
  if (is_open) refuse("another process has the file open for writing");
}

void OutputFile::commit() {
  if (!replacement_) return direct_.close();
  if (mode_) {
    // Writing clears setuid and setgid. A file system without modes refuses, and had none to keep.
    ::fchmod(file().number(), *mode_);
    // The old file may be the user's only copy, so the new one must be safe before it goes.
    file().sync();
  }
  if (as_read_) confirm_no_other_writer();
  replacement_->commit();
}

void fail_writes_past_size_limit() noexcept { std::signal(SIGXFSZ, SIG_IGN); }

}  // namespace canon::os
