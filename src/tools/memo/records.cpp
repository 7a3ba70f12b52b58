#include "tools/memo/records.hpp"

#include <canon/codec.hpp>

#include <algorithm>

#include "tools/memo/paths.hpp"

template <>
struct canon::Adapter<canon::memo::Name> : AsContainer {};

namespace canon::memo {

CANON_FIELDS(Input, path, kind, content)
CANON_FIELDS(Variable, name, value)
CANON_FIELDS(Key, format, arguments, program, variables, outputs, platform, salt, folder,
             standard_input, inputs)
CANON_FIELDS(Node, path, kind, mode, content, target, size, CANON_SKIP(stamp))
CANON_FIELDS(Log, content, pieces)
CANON_FIELDS(StoredRun, key, job, label, stored, took, outputs, log)
CANON_FIELDS(KnownFile, path, stamp, content)

namespace {

bool is_plain_name(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && name.find('\0') == std::string_view::npos;
}

// A cache may come from another machine, so no tree may lead outside its output or through a link.
bool is_sound(const Tree& tree) {
  if (tree.empty() || !tree[0].path.text.empty()) return false;
  std::vector<const Node*> trail;  // from the root to the node before this one
  for (const Node& node : tree) {
    if (node.kind >= Node::Kind::special || node.mode > 07777 || node.size < 0) return false;
    if (!trail.empty()) {
      const std::string_view path = node.path.text;
      std::string_view sibling;
      while (!trail.empty() && trail.back()->path.text != parent_of(path)) {
        sibling = trail.back()->path.text;
        trail.pop_back();
      }
      if (trail.empty() || trail.back()->kind != Node::Kind::folder ||
          !is_plain_name(name_of(path)) || path <= sibling) {
        return false;
      }
    }
    trail.push_back(&node);
  }
  return true;
}

bool is_sound(const StoredRun& run) {
  const auto sound_piece = [](const auto& piece) {
    return piece.first <= os::Stream::error && piece.second > 0;
  };
  return std::all_of(run.outputs.begin(), run.outputs.end(),
                     [](const Tree& tree) { return is_sound(tree); }) &&
         (!run.log || std::all_of(run.log->pieces.begin(), run.log->pieces.end(), sound_piece));
}

bool is_sound(const Key& key) { return key.format == kFormat; }

bool is_sound(const KnownFiles&) { return true; }

}  // namespace

Digest hash_of(const Key& key) { return *hash_value(key); }

Digest hash_of(const std::vector<Name>& names) { return *hash_value(names); }

template <class Record>
Buffer seal(const Record& record) {
  Writer writer;
  const View value = *writer.value(record).finish();
  return *encode(std::pair(hash(value), value));
}

template <class Record>
std::optional<Record> unseal(Bytes bytes) {
  const Lookup sealed = view(bytes);
  if (sealed.count().value_or(0) != 2) return std::nullopt;
  const View value = *sealed[1];
  const Result<Digest> sum = decode<Digest>(*sealed[0]);
  if (!sum || *sum != hash(value)) return std::nullopt;
  Result<Record> record = decode<Record>(value);
  if (!record || !is_sound(*record)) return std::nullopt;
  return std::move(*record);
}

template Buffer seal(const Key&);
template Buffer seal(const StoredRun&);
template Buffer seal(const KnownFiles&);
template std::optional<Key> unseal(Bytes);
template std::optional<StoredRun> unseal(Bytes);
template std::optional<KnownFiles> unseal(Bytes);

}  // namespace canon::memo
