#include "tools/memo/cache.hpp"

#include <fcntl.h>

#include <ranges>
#include <system_error>

#include "tools/common/files.hpp"
#include "tools/common/read.hpp"
#include "tools/common/replacement.hpp"
#include "tools/common/system.hpp"

namespace canon::memo {
namespace {

constexpr unsigned kPrivateFile = 0600;
constexpr std::string_view kMark = "bxm-memo.mark";
// Room for about twenty million inputs.
constexpr std::uint64_t kLargestRecord = std::uint64_t{2} << 30;

// Damage may have left something else in the place of one of our folders.
void make_own_folder(const std::string& path) {
  const std::optional<os::Facts> facts = os::look_at(path);
  if (facts && facts->type == os::FileType::folder) return;
  if (facts) os::remove_tree(path);
  os::make_folder(path, os::kPrivateFolder);
}

std::vector<os::Listed> list_own_folder(const std::string& path) {
  try {
    return os::list_folder(path);
  } catch (const std::system_error&) {
    return {};
  }
}

}  // namespace

Digest sha256(const os::Descriptor& file, const Sink& sink, std::uint64_t offset) {
  Hasher sum;
  char buffer[64 << 10];
  while (const std::size_t count = os::read_at(file, offset, buffer)) {
    sum.add({buffer, count});
    if (sink) sink({buffer, count});
    offset += count;
  }
  return sum.digest();
}

std::vector<std::string> hash_named(const std::string& folder) {
  std::vector<std::pair<std::int64_t, std::string>> dated;
  for (const auto& [name, type] : list_own_folder(folder)) {
    if (name.size() != 2 * sizeof(Digest) || !is_hex(name)) continue;
    const std::string path = join(folder, name);
    if (const auto facts = os::look_at(path)) dated.emplace_back(facts->stamp.modified, path);
  }
  std::ranges::sort(dated, std::greater());
  return {std::from_range, dated | std::views::values};
}

std::optional<os::Block> read_record_bytes(const std::string& path) {
  try {
    if (auto bytes = os::read_at_most(os::open_regular(path), kLargestRecord)) return bytes;
  } catch (const std::system_error&) {
    if (!os::look_at(path)) return std::nullopt;
  }
  throw Damage(path);
}

void count_hit(const std::string& run) noexcept {
  os::touch(run);
  try {
    const int flags = O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK;
    os::Descriptor::open(hits_path(run), flags, kPrivateFile).write(".");
  } catch (const std::exception&) {
    // A read-only cache still gives hits.
  }
}

void remove_run(const std::string& run) {
  os::remove_tree(hits_path(run));
  os::remove_tree(run);
}

Cache::Cache(std::string folder)
    : folder_(std::move(folder)),
      store_(join(folder_, "bxm-memo-" + std::to_string(kFormat))),
      unfinished_(join(store_, "tmp")) {}

bool Cache::is_marked() const { return os::look_at(join(folder_, kMark)).has_value(); }

bool Cache::owns(std::string_view path) const {
  return within(path, folder_) &&
         (within(path, store_) || within(path, former_store()) || path == join(folder_, kMark));
}

void Cache::make_store() const {
  if (!is_marked()) {
    os::make_folders(folder_, os::kPrivateFolder);
    os::Descriptor::open(join(folder_, kMark), O_WRONLY | O_CREAT, kPrivateFile);
  }
  make_own_folder(store_);
}

os::Descriptor Cache::lock(Sharing sharing) const {
  try {
    make_store();
  } catch (const std::system_error&) {
    // The command can still run, and storing its result will say what is wrong.
  }
  return lock_folder(store_, sharing);
}

void Cache::sweep() const {
  for (const os::Listed& entry : list_own_folder(unfinished_)) {
    os::remove_tree(join(unfinished_, entry.name));
  }
}

void Cache::sweep_if_idle() const {
  try {
    if (list_own_folder(unfinished_).empty()) return;
    if (const os::Descriptor alone = try_lock_folder(store_)) sweep();
  } catch (const std::system_error&) {
    // A read-only cache still gives hits.
  }
}

void Cache::make_folders() const {
  make_store();
  for (const char* part : {"tmp", "runs", "hashes", "contents"})
    make_own_folder(join(store_, part));
  // Backup tools skip a folder with this file. It is in the store, which holds nothing of a user's.
  if (const std::string tag = join(store_, "CACHEDIR.TAG"); !os::look_at(tag)) {
    write(tag, as_bytes("Signature: 8a477f597d28d172789f06886806bc55\n"));
  }
}

// Nothing is synced: whatever a power cut spoils is found when it is read.
void Cache::publish(const std::string& path,
                    const std::function<void(const os::Descriptor&)>& fill) const {
  os::Replacement replacement(path, kPrivateFile, unfinished_);
  fill(replacement.file());
  written_ += replacement.file().size().value_or(0);
  if (os::is_folder(path)) os::remove_tree(path);
  replacement.commit();
}

void Cache::write(const std::string& path, Bytes bytes) const {
  make_own_folder(std::string(parent_of(path)));
  publish(path, [&](const os::Descriptor& file) { file.write(as_chars(bytes)); });
}

void Cache::add_content(const Digest& name, const os::Descriptor& file) const {
  try {
    if (os::look_at(content(name)) && read_content(name)) return;
  } catch (const Damage&) {
    // The new copy repairs it.
  }
  publish(content(name), [&](const os::Descriptor& copy) {
    if (sha256(file, [&](std::string_view piece) { copy.write(piece); }) != name) {
      throw NotCacheable(file.name() + " changed while it was being stored");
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

os::Descriptor Cache::read_content(const Digest& name, const Sink& sink) const {
  bool in_sink = false;  // whose failures are not the cache's
  try {
    os::Descriptor file = os::open_regular(content(name));
    const Digest found = sha256(file, [&](std::string_view piece) {
      in_sink = true;
      if (sink) sink(piece);
      in_sink = false;
    });
    if (found == name) return file;
  } catch (const std::system_error&) {
    if (in_sink) throw;
  }
  throw Damage(content(name));
}

}  // namespace canon::memo
