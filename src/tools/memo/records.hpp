// Everything that the cache holds besides file contents. docs/memo-format.md describes it, and a
// change to any field or number here needs a new kFormat.
#pragma once

#include <canon/hash.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tools/memo/output_pipes.hpp"

namespace canon::memo {

inline constexpr int kFormat = 2;

// Text from the system, which need not be UTF-8. It looks like a range of bytes, and so is encoded
// as bytes.
struct OsString {
  std::string text;

  [[nodiscard]] std::size_t size() const { return text.size(); }
  void resize(std::size_t size) { text.resize(size); }
  std::uint8_t* data() { return reinterpret_cast<std::uint8_t*>(text.data()); }
  [[nodiscard]] const std::uint8_t* data() const { return as_bytes(text).data(); }
  [[nodiscard]] const std::uint8_t* begin() const { return data(); }
  [[nodiscard]] const std::uint8_t* end() const { return data() + size(); }

  friend auto operator<=>(const OsString&, const OsString&) = default;
};

// What the command line says of a job. Its hash names the folder of the job's results.
struct Key {
  std::vector<OsString> arguments;
  std::vector<OsString> outputs;
  std::vector<OsString> settings;  // the flags that decide what counts
  std::string platform;
  Digest salt{};
  unsigned umask = 0;

  friend bool operator==(const Key&, const Key&) = default;
};

enum class Kind : std::uint8_t {
  absent,
  file,
  folder,
  link,
  special,          // a pipe, socket or device, or a name that we may not look at
  empty_or_absent,  // only as an input: the command opened it with O_CREAT and left it empty
};

// What is at a path. The content is the SHA-256 of a file's bytes or a link's target.
struct State {
  Kind kind = Kind::absent;
  unsigned mode = 0;
  Digest content{};

  friend bool operator==(const State&, const State&) = default;
};

// Paths have no link on the way. They are relative to the project unless the command reached them
// from the root.
struct Input {
  OsString path;
  Kind kind = Kind::absent;
  std::optional<unsigned> mode{};  // these two are left out where they do not matter
  std::optional<Digest> content{};

  friend bool operator==(const Input&, const Input&) = default;
};

// What a folder held before the run.
struct Listing {
  OsString path;
  OsString entries;    // as join_entries() makes them
  bool owned = false;  // by -o
};

struct Change {
  OsString path;
  State before;
  State after;
  OsString target;         // of a link
  std::int64_t size = 0;   // of a file
  std::int64_t order = 0;  // in which the changes were made
  bool in_place = false;   // written into, so that its mode and hard links stayed
};

struct Variable {
  OsString name;
  Digest value{};
};

// How far the result depends on standard input.
struct StdinUse {
  enum class Source : std::uint8_t { empty, file, stream, device };

  Source source = Source::empty;
  std::optional<Digest> content{};  // none if the command only asked what kind of input it has
  std::int64_t consumed = 0;
  bool to_the_end = true;  // otherwise the content is that of the consumed bytes
};

// What the command printed: both streams in one content, and how to cut it.
struct Log {
  Digest content{};
  std::vector<std::pair<os::Stream, std::int64_t>> pieces;
};

// One run: the conditions under which it would go the same way, and what it left.
struct StoredRun {
  Key key;
  OsString folder;
  bool bound = false;               // to that folder
  std::vector<Variable> variables;  // by name; the next four are by path
  std::vector<Input> declared;
  std::vector<Input> inputs;
  std::vector<Listing> listings;
  std::vector<Change> changes;
  std::optional<StdinUse> standard_input;
  std::optional<Log> log;
  OsString label;
  std::int64_t stored = 0;  // nanoseconds since 1970
  std::int64_t took = 0;    // nanoseconds
};

// What `list` and `gc` need of a run. unseal() makes one from a run of format 1.
struct RunOverview {
  OsString label;
  std::int64_t stored = 0;
  std::int64_t took = 0;
  std::size_t files = 0;
  std::uint64_t bytes = 0;
  std::vector<Digest> contents;
};

// What is remembered of a job in one folder, or of one large file.
struct SavedHashes {
  OsString last_run;  // its path in the store
  Bytes hashes;       // FileHashes's table, which points into the record's bytes
};

template <class Item>
const Item* find_path(const std::vector<Item>& sorted, std::string_view path) {
  const auto text = [](const Item& item) { return std::string_view(item.path.text); };
  const auto found = std::ranges::lower_bound(sorted, path, {}, text);
  return found != sorted.end() && found->path.text == path ? &*found : nullptr;
}

inline Digest sha256(std::string_view text) { return Hasher().add(text).digest(); }
Digest hash_of(const Key& key);
Digest hash_of(const StoredRun& run);

// A record with its checksum. unseal() gives nothing for bytes that are damaged, or that describe
// anything Memo would not have stored.
template <class Record>
Buffer seal(const Record& record);
template <class Record>
std::optional<Record> unseal(Bytes bytes);
template <>
std::optional<RunOverview> unseal(Bytes bytes);

}  // namespace canon::memo
