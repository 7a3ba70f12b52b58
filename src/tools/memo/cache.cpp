#include "tools/memo/cache.hpp"

#include <charconv>
#include <exception>
#include <system_error>

#include "tools/common/files.hpp"
#include "tools/common/read.hpp"
#include "tools/common/replacement.hpp"
#include "tools/common/system.hpp"
#include "tools/memo/paths.hpp"

namespace canon::memo {
namespace {

constexpr unsigned kPrivateFile = 0600;
// Room for about ten million names.
constexpr std::uint64_t kLargestRecord = std::uint64_t{2} << 30;

std::optional<Digest> parse_digest(const std::string& name) {
  Digest digest{};
  if (name.size() != 2 * digest.bytes.size()) return std::nullopt;
  for (std::size_t i = 0; i < digest.bytes.size(); ++i) {
    std::from_chars(&name[2 * i], &name[2 * i + 2], digest.bytes[i], 16);
  }
  return digest.hex() == name ? std::optional(digest) : std::nullopt;
}

// Damage may have left something else in the place of one of our folders.
void make_own_folder(const std::string& path) {
  const std::optional<os::Facts> facts = os::look_at(path);
  if (facts && facts->type == os::FileType::folder) return;
  if (facts) os::remove_tree(path);
  os::make_folder(path, os::kPrivateFolder);
}

std::vector<os::Listed> list_own_folder(const std::string& path) {
  return os::is_folder(path) ? os::list_folder(path) : std::vector<os::Listed>();
}

}  // namespace

Cache::Cache(std::string folder)
    : folder_(std::move(folder)),
      mark_(join(folder_, "bxm-memo.mark")),
      store_(join(folder_, "bxm-memo-" + std::to_string(kFormat))),
      unfinished_(join(store_, "tmp")),
      shelves_{join(store_, "runs"), join(store_, "jobs"), join(store_, "known"),
               join(store_, "contents")} {}

bool Cache::is_marked() const { return os::look_at(mark_).has_value(); }

void Cache::make_store() const {
  if (!is_marked()) {
    os::make_folders(folder_, os::kPrivateFolder);
    try {
      os::create_file(mark_, kPrivateFile);
    } catch (const std::system_error& failure) {
      if (failure.code() != std::errc::file_exists) throw;
    }
  }
  make_own_folder(store_);
}

os::Descriptor Cache::lock(os::Sharing sharing) const {
  try {
    make_store();
  } catch (const std::system_error&) {
    // The command can still run, and storing its result will say what is wrong.
  }
  return lock_if_there(sharing);
}

os::Descriptor Cache::lock_if_there(os::Sharing sharing) const {
  return os::is_folder(store_) ? os::lock_folder(store_, sharing) : os::Descriptor();
}

void Cache::sweep() const {
  for (const os::Listed& entry : list_own_folder(unfinished_)) {
    os::remove_tree(join(unfinished_, entry.name));
  }
}

void Cache::sweep_if_idle() const {
  try {
    if (list_own_folder(unfinished_).empty()) return;
    if (const os::Descriptor alone = os::try_lock_folder(store_, os::Sharing::exclusive)) sweep();
  } catch (const std::system_error&) {
    // A read-only cache still gives hits.
  }
}

std::string Cache::path(Shelf shelf, const Digest& name) const {
  return join(shelves_[static_cast<std::size_t>(shelf)], name.hex());
}

std::vector<Digest> Cache::names(Shelf shelf) const {
  std::vector<Digest> found;
  for (const os::Listed& entry : list_own_folder(shelves_[static_cast<std::size_t>(shelf)])) {
    if (const std::optional<Digest> name = parse_digest(entry.name)) found.push_back(*name);
  }
  return found;
}

std::optional<os::Block> Cache::read_bytes(Shelf shelf, const Digest& name) const {
  try {
    auto bytes = os::read_at_most(os::open_regular(path(shelf, name)), kLargestRecord);
    if (bytes) return bytes;
  } catch (const std::system_error& failure) {
    if (failure.code() == std::errc::no_such_file_or_directory) return std::nullopt;
  }
  throw damage(shelf, name);
}

void Cache::make_shelves() const {
  make_store();
  make_own_folder(unfinished_);
  for (const std::string& shelf : shelves_) make_own_folder(shelf);
}

// Nothing is synced: whatever a power cut spoils is found when it is read.
void Cache::publish(const std::string& path,
                    const std::function<void(const os::Descriptor&)>& fill) const {
  os::Replacement replacement(path, kPrivateFile, unfinished_);
  fill(replacement.file());
  if (os::is_folder(path)) os::remove_tree(path);
  replacement.commit();
}

void Cache::write(Shelf shelf, const Digest& name, Bytes bytes) const {
  publish(path(shelf, name), [&](const os::Descriptor& file) { file.write(as_chars(bytes)); });
}

void Cache::add_content(const Digest& content, const os::Descriptor& file) const {
  publish(path(Shelf::contents, content), [&](const os::Descriptor& copy) {
    if (sha256(file, [&](std::string_view piece) { copy.write(piece); }) != content) {
      throw Failure(file.name() + " changed while it was being stored");
    }
  });
}

os::Descriptor Cache::scratch_file() const {
  make_own_folder(unfinished_);
  const std::string path = join(unfinished_, std::to_string(os::random_bits()));
  os::Descriptor file = os::create_file(path, kPrivateFile);
  os::remove_tree(path);
  return file;
}

os::Descriptor Cache::read_content(const Digest& content, const Sink& sink) const {
  bool in_sink = false;  // whose failures are not the cache's
  try {
    os::Descriptor file = os::open_regular(path(Shelf::contents, content));
    const Digest found = sha256(file, [&](std::string_view piece) {
      in_sink = true;
      if (sink) sink(piece);
      in_sink = false;
    });
    if (found == content) return file;
  } catch (const std::system_error&) {
    if (in_sink) throw;
  }
  throw damage(Shelf::contents, content);
}

bool Cache::holds(const Digest& content) const {
  if (!os::look_at(path(Shelf::contents, content))) return false;
  try {
    read_content(content);
    return true;
  } catch (const Damage&) {
    return false;
  }
}

Damage Cache::damage(Shelf shelf, const Digest& name) const {
  return Damage("the cache is damaged at " + path(shelf, name));
}

}  // namespace canon::memo
