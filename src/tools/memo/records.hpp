// Everything that the cache holds besides file contents. docs/memo.md describes the format, and a
// change to any field or number here needs a new kFormat.
#pragma once

#include <canon/hash.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tools/common/files.hpp"
#include "tools/memo/output_pipes.hpp"

namespace canon::memo {

inline constexpr int kFormat = 1;

// Text from the system, which need not be UTF-8. It looks like a range of bytes, and so is encoded
// as bytes.
struct Name {
  std::string text;

  [[nodiscard]] std::size_t size() const { return text.size(); }
  void resize(std::size_t size) { text.resize(size); }
  std::uint8_t* data() { return reinterpret_cast<std::uint8_t*>(text.data()); }
  [[nodiscard]] const std::uint8_t* data() const { return as_bytes(text).data(); }
  [[nodiscard]] const std::uint8_t* begin() const { return data(); }
  [[nodiscard]] const std::uint8_t* end() const { return data() + size(); }

  friend bool operator==(const Name&, const Name&) = default;
};

struct Input {
  enum class Kind : std::uint8_t { file = 0, executable = 1, empty_folder = 2 };

  Name path;
  Kind kind = Kind::file;
  Digest content{};
};

struct Variable {
  Name name;
  std::optional<Digest> value;  // none if it is unset
};

// All that a result depends on. Its Canon hash names the result.
struct Key {
  int format = kFormat;
  std::vector<Name> arguments;
  Digest program{};
  std::vector<Variable> variables;  // by name
  std::vector<Name> outputs;        // sorted
  std::string platform;
  Digest salt{};
  std::optional<Name> folder;            // only for a job that declares no input
  std::optional<Digest> standard_input;  // none for an idle pipe
  std::vector<Input> inputs;             // by path
};

// One name in an output.
struct Node {
  enum class Kind : std::uint8_t { file = 0, folder = 1, link = 2, empty_folder = 3, special = 4 };

  Name path;  // below the output, and so empty for the output itself
  Kind kind = Kind::file;
  unsigned mode = 0;
  Digest content{};  // of a file, or else of the note
  Name target;       // of a link

  std::int64_t size = 0;  // of a file
  os::Stamp stamp;        // on the disk; not stored

  [[nodiscard]] bool is_folder() const {
    return kind == Kind::folder || kind == Kind::empty_folder;
  }

  // Links and empty folders have no content, so a note of them is stored in its place. That lets
  // one test say of anything whether the cache holds it.
  [[nodiscard]] const std::string& note() const {
    return kind == Kind::link ? target.text : path.text;
  }
  [[nodiscard]] bool has_content() const { return kind != Kind::folder && kind != Kind::special; }
};

// The root comes first, and each folder is followed at once by what it holds.
using Tree = std::vector<Node>;

// What the command printed: both streams in one content, and how to cut it.
struct Log {
  Digest content{};
  std::vector<std::pair<os::Stream, std::int64_t>> pieces;
};

// A stored run.
struct StoredRun {
  Digest key{};
  Digest job{};
  Name label;
  std::int64_t stored = 0;    // nanoseconds since 1970
  std::int64_t took = 0;      // nanoseconds
  std::vector<Tree> outputs;  // in the key's order
  std::optional<Log> log;
};

struct KnownFile {
  Name path;
  std::array<std::int64_t, 5>
      stamp{};  // the fields of an os::Stamp, whose names would fill the record
  Digest content{};
};
using KnownFiles = std::vector<KnownFile>;  // by path

Digest hash_of(const Key& key);
Digest hash_of(const std::vector<Name>& names);

// A record with its checksum, for a Key, a StoredRun or KnownFiles. unseal() gives nothing for
// bytes that are damaged, or that describe anything Memo would not have stored.
template <class Record>
Buffer seal(const Record& record);
template <class Record>
std::optional<Record> unseal(Bytes bytes);

}  // namespace canon::memo
