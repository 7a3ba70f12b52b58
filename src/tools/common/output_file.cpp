#include "tools/common/output_file.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "tools/common/error.hpp"
#include "tools/common/files.hpp"
#include "tools/common/interrupts.hpp"

namespace canon::os {
namespace {

std::atomic<const char*> unfinished_file = nullptr;

void remove_unfinished_file(int number, siginfo_t*, void*) {
  if (const char* const path = unfinished_file.load()) ::unlink(path);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void remove_on_signal(const std::string& path) {
  unfinished_file = path.c_str();
  handle_interrupts(remove_unfinished_file);
}

// The name at the end of a chain of links, which need not exist. None if the chain leads through
// /proc, whose links stand for open descriptors and not for names.
std::optional<std::string> follow_links(std::string path) {
  std::string target(PATH_MAX, '\0');
  for (int links = 0; links <= kMostLinks; ++links) {
    const ssize_t size = ::readlink(path.c_str(), target.data(), target.size());
    if (size == -1) return path;
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    struct statfs system{};
    if (::statfs((folder + '.').c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC) {
      return std::nullopt;
    }
    path = (target.front() == '/' ? "" : folder) + target.substr(0, size);
  }
  fail(path, ELOOP);
}

void copy_permissions(const std::string& path, const struct stat& old, const Descriptor& file) {
  constexpr const char* kAcl = "system.posix_acl_access";
  std::string acl(XATTR_SIZE_MAX, '\0');
  const ssize_t size = ::getxattr(path.c_str(), kAcl, acl.data(), acl.size());
  if (size > 0) {
    must(path, [&] { return ::fsetxattr(file.number(), kAcl, acl.data(), size, 0); });
  } else {
    ::fremovexattr(file.number(), kAcl);  // one that the folder handed down
  }
  // Only root can give a file away. The rights of one group must not pass to another.
  const bool same_group = ::fchown(file.number(), old.st_uid, old.st_gid) == 0 ||
                          ::fchown(file.number(), static_cast<uid_t>(-1), old.st_gid) == 0;
  // A file system without permissions refuses this, and then there were none to keep.
  ::fchmod(file.number(), old.st_mode & (same_group ? 0777 : 0707));
}

}  // namespace

OutputFile::OutputFile(const std::string& path) {
  struct stat old{};
  existed_ = ::stat(path.c_str(), &old) == 0;
  if (!existed_ && errno != ENOENT) fail(path);

  const auto target = follow_links(path);
  if (!target || (existed_ && !S_ISREG(old.st_mode))) {
    // Appending keeps what `-o /dev/stdout >> log` already holds.
    direct_ = Descriptor::open(path, O_WRONLY | (S_ISREG(old.st_mode) ? O_APPEND : 0));
    return;
  }
  // Renaming would get round the protection of a read-only file.
  if (existed_) must(path, [&] { return ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS); });
  const HeldSignals held;  // until the handler knows of the temporary file
  replacement_.emplace(*target, existed_ ? 0600 : 0666);
  if (existed_) copy_permissions(path, old, file());
  remove_on_signal(replacement_->temporary_path());
}

OutputFile::~OutputFile() {
  const HeldSignals held;
  unfinished_file = nullptr;
  replacement_.reset();
}

void OutputFile::commit() {
  if (!replacement_) return direct_.close();
  // The old file may be the user's only copy, so the new one must be safe before it goes.
  if (existed_) file().sync();
  replacement_->commit();
}

void fail_writes_past_size_limit() noexcept { std::signal(SIGXFSZ, SIG_IGN); }

}  // namespace canon::os
