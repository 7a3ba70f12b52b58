// Looking at and arranging files and folders. Only look_through, type_behind and resolve follow a
// final link.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/common/descriptor.hpp"

namespace canon::os {

inline constexpr int kMostLinks = 40;  // that are followed in a path, as in the kernel
inline constexpr unsigned kPrivateFolder = 0700;

enum class FileType : std::uint8_t { file, folder, link, pipe, socket, other };

// What changes when a file does. Times are nanoseconds since 1970.
struct Stamp {
  std::int64_t device = 0;
  std::int64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t modified = 0;
  std::int64_t changed = 0;  // the ctime, which programs cannot set

  [[nodiscard]] bool same_file(const Stamp& other) const noexcept {
    return device == other.device && inode == other.inode;
  }
  friend auto operator<=>(const Stamp&, const Stamp&) = default;
};

struct Facts {
  FileType type = FileType::other;
  unsigned mode = 0;  // the permission bits
  Stamp stamp;
  unsigned owner = 0;
  std::uint64_t links = 0;
};

// Nothing if there is no such name, or for look_through if a link leads nowhere.
std::optional<Facts> look_at(const std::string& path);
std::optional<Facts> look_through(const std::string& path);
std::optional<FileType> type_behind(const std::string& path);  // as look_through finds it
Facts facts_of(const Descriptor& file);

// look_at for a run of paths, which is quicker where neighbours share their folder. It keeps
// that folder open, so use one for one run only.
class Looker {
 public:
  std::optional<Facts> look_at(const std::string& path);

 private:
  std::string prefix_;  // of the last path, with its slash
  Descriptor folder_;
};

bool is_folder(const std::string& path);
// Whether we may add and remove names in the folder, or may give ourselves leave to.
bool can_change(const std::string& folder);
bool is_null_device(const Descriptor& file);
// Whether it is closed, or has nobody left at its other end.
bool has_hung_up(const Descriptor& file);

struct Listed {
  std::string name;
  FileType type;
};

// In byte order of the names.
std::vector<Listed> list_folder(const std::string& path);

std::string read_link(const std::string& path);

// Where a path leads from the resolved folder `base`. Unlike realpath it goes on past names that do
// not exist or may not be seen, so it also tells where a broken link points. The result has no
// link, "." or "..".
std::string resolve(const std::string& base, const std::string& path);

// Opens without following a link or waiting for a pipe, and refuses all but a regular file.
Descriptor open_regular(const std::string& path);
// Refuses a name that is taken.
Descriptor create_file(const std::string& path, unsigned mode);
// It is gone once it is closed.
Descriptor create_unnamed_file(const std::string& folder);
// Reads at `offset` without moving the position. Returns 0 at the end.
std::size_t read_at(const Descriptor& file, std::uint64_t offset, std::span<char> room);
std::uint64_t position(const Descriptor& file);

// False if the name was taken already. The mode is less the umask.
bool make_folder(const std::string& path, unsigned mode = 0777);
// Makes the missing folders above it too. Returns those that it made, outermost first.
std::vector<std::string> make_folders(const std::string& path, unsigned mode = 0777);
void make_link(const std::string& target, const std::string& path);

void set_mode(const std::string& path, unsigned mode);
void set_mode(const Descriptor& file, unsigned mode);
// Sets the modification time to now, if it can.
void touch(const std::string& path) noexcept;

// rename(2), for a read-only folder too. False if that cannot cross from the one place to the
// other.
[[nodiscard]] bool try_rename(const std::string& from, const std::string& to);
void rename(const std::string& from, const std::string& to);

// Makes `to` a second `from`, and of all below it, with the same modes and modification times.
// Files are hard-linked where possible. Returns whether any had to be copied instead.
bool duplicate(const std::string& from, const std::string& to);
// Waits until the file system that holds the folder has written everything out.
void sync_file_system(const std::string& folder);

// Removes the name and all below it, read-only folders too. A name that is absent is no error.
void remove_tree(const std::string& path);
// False if it is not an empty folder.
bool remove_empty_folder(const std::string& path) noexcept;

}  // namespace canon::os
