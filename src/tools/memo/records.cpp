#include "tools/memo/records.hpp"

#include <canon/codec.hpp>

#include "tools/memo/paths.hpp"

template <>
struct canon::Adapter<canon::memo::OsString> : AsContainer {};

namespace canon::memo {

CANON_FIELDS(Key, arguments, outputs, settings, platform, salt, umask)
CANON_FIELDS(State, kind, mode, content)
CANON_FIELDS(Input, path, kind, mode, content)
CANON_FIELDS(Listing, path, entries, owned)
CANON_FIELDS(Change, path, before, after, target, size, order, in_place)
CANON_FIELDS(Variable, name, value)
CANON_FIELDS(StdinUse, source, content, consumed, to_the_end)
CANON_FIELDS(Log, content, pieces)
CANON_FIELDS(StoredRun, key, folder, bound, variables, declared, inputs, listings, changes,
             standard_input, log, label, stored, took)
CANON_FIELDS(SavedHashes, last_run, hashes)

namespace {

// A cache may come from another machine, so each change must lie in a folder that is known to be
// one, and not a link.
bool is_sound(const StoredRun& run) {
  const auto sound_change = [&](const Change& change) {
    const std::string& path = change.path.text;
    const Change* const made = find_path(run.changes, parent_of(path));
    const Input* const found = find_path(run.inputs, parent_of(path));
    return change.after.kind < Kind::special && change.after.mode <= 07777 && change.size >= 0 &&
           !path.empty() && !path.contains('\0') && !('/' + path + '/').contains("/../") &&
           (parent_of(path).empty() || path.starts_with('/') ||
            (made != nullptr ? made->after.kind == Kind::folder || change.after == State()
                             : found != nullptr && found->kind == Kind::folder));
  };
  const auto sound_piece = [](const auto& piece) {
    return piece.first <= os::Stream::error && piece.second > 0;
  };
  return std::ranges::is_sorted(run.changes, {}, &Change::path) &&
         std::ranges::all_of(run.changes, sound_change) &&
         (!run.log || std::ranges::all_of(run.log->pieces, sound_piece));
}

bool is_sound(const SavedHashes&) { return true; }

// A record is the pair of a checksum and a value.
template <class Sum>
std::optional<View> checked_value(Bytes bytes, Sum (*checksum)(View) noexcept) {
  const Lookup sealed = view(bytes);
  if (sealed.count().value_or(0) != 2) return std::nullopt;
  const Result<Sum> sum = decode<Sum>(*sealed[0]);
  return sum && *sum == checksum(*sealed[1]) ? std::optional(*sealed[1]) : std::nullopt;
}

}  // namespace

Digest hash_of(const Key& key) { return *hash_value(key); }

Digest hash_of(const StoredRun& run) { return *hash_value(run); }

template <class Record>
Buffer seal(const Record& record) {
  Writer writer;
  const View value = *writer.value(record).finish();
  return *encode(std::pair(fingerprint(value), value));
}

template <class Record>
std::optional<Record> unseal(Bytes bytes) {
  const std::optional<View> value = checked_value<Fingerprint>(bytes, fingerprint);
  if (!value) return std::nullopt;
  Result<Record> record = decode<Record>(*value);
  if (!record || !is_sound(*record)) return std::nullopt;
  return std::move(*record);
}

template <>
std::optional<RunOverview> unseal(Bytes bytes) try {
  constexpr int kFile = 0;
  constexpr int kLink = 2;
  const View value = checked_value<Digest>(bytes, hash).value();
  RunOverview run;
  run.label = decode<OsString>(value["label"].value()).value();
  run.stored = decode<std::int64_t>(value["stored"].value()).value();
  run.took = decode<std::int64_t>(value["took"].value()).value();
  if (value["log"]) run.contents.push_back(decode<Log>(*value["log"]).value().content);
  for (const View tree : value["outputs"].items().value()) {
    for (const View node : tree.items().value()) {
      const int kind = decode<int>(node["kind"].value()).value();
      run.files += kind == kFile || kind == kLink;
      run.bytes += decode<std::int64_t>(node["size"].value()).value();
      run.contents.push_back(decode<Digest>(node["content"].value()).value());
    }
  }
  return run;
} catch (const std::exception&) {
  return std::nullopt;
}

template Buffer seal(const StoredRun&);
template Buffer seal(const SavedHashes&);
template std::optional<StoredRun> unseal(Bytes);
template std::optional<SavedHashes> unseal(Bytes);

}  // namespace canon::memo
