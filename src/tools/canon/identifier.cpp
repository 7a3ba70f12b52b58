#include "tools/canon/identifier.hpp"

#include "tools/canon/hash_all.hpp"
#include "tools/canon/options.hpp"

namespace canon::cli {
namespace {

// Follows the matches of each part of a key. No value starts with it.
constexpr std::array<std::uint8_t, 1> kEndOfPart{0xff};

}  // namespace

Identity::Identity(const Arguments& arguments) : options(library_options(arguments)) {
  for (const std::string_view path : arguments.values(kKey)) {
    key.push_back({path, compiled_path(path)});
  }
}

void Identifier::Messages::clear() {
  bytes_.truncate(0);
  ends_.assign(1, 0);
}

Bytes Identifier::Messages::operator[](std::size_t index) const {
  return as_bytes(bytes_.view()).subspan(ends_[index], ends_[index + 1] - ends_[index]);
}

void Identifier::Messages::hash_each(std::vector<Digest>& digests) {
  each_.clear();
  for (std::size_t i = 0; i + 1 < ends_.size(); ++i) each_.push_back((*this)[i]);
  digests.resize(each_.size());
  Hasher::of_each(each_, digests);
}

Identifier::Identifier(const Identity& identity) : identity_(identity), reader_(identity.options) {}

void Identifier::identify(Records records, std::vector<BadRecord>& bad) {
  records_ = records;
  if (identity_.key.empty()) {
    hash_all(context_, records, reader_.exact_options(), keys_, [&](std::size_t i, Error /*why*/) {
      if (const auto value = reader_.read(records[i])) {
        keys_[i] = hash(*value);
      } else {
        bad.push_back({i, value.error()});
      }
    });
    return;
  }
  key_bytes_.clear();
  value_bytes_.clear();
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (auto fault = take_apart(i)) bad.push_back(std::move(*fault));
    key_bytes_.end_message();
    value_bytes_.end_message();
  }
  key_bytes_.hash_each(keys_);
}

std::optional<BadRecord> Identifier::take_apart(std::size_t index) {
  const Paths& left_out = identity_.options.without;
  const Result<View> record = whole_reader_.read(records_[index]);
  if (!record) return BadRecord{index, record.error()};

  for (const Identity::KeyPart& part : identity_.key) {
    const auto matches = context_.select(*record, part.compiled);
    if (!matches) return BadRecord{index, matches.error()};
    if (matches->empty()) return BadRecord{index, {}, "missing key " + printable(part.path)};
    for (const View match : *matches) key_bytes_.append(match.bytes());
    key_bytes_.append(kEndOfPart);
  }
  value_bytes_.append(left_out.empty() ? record->bytes()
                                       : context_.without(*record, left_out)->bytes());
  return std::nullopt;
}

std::span<const Digest> Identifier::hash_values() {
  if (identity_.key.empty()) return keys_;
  value_bytes_.hash_each(values_);
  return values_;
}

View Identifier::value(std::size_t index) {
  return identity_.key.empty() ? *reader_.read(records_[index]) : *view(value_bytes_[index]);
}

std::string Identifier::key_text(std::size_t index) const {
  std::string text;
  Bytes rest = key_bytes_[index];
  for (const Identity::KeyPart& part : identity_.key) {
    if (!text.empty()) text += ' ';
    const bool starts_with_name = part.path.starts_with("$.") && !part.path.starts_with("$..");
    text += printable(part.path.substr(starts_with_name ? 2 : 0));
    for (char before = '='; rest.front() != kEndOfPart.front(); before = ',') {
      const Bytes match = view_front(rest)->bytes();
      text.append(1, before).append(*to_text(match));
      rest = rest.subspan(match.size());
    }
    rest = rest.subspan(kEndOfPart.size());
  }
  return with_exact_numbers(std::move(text));
}

}  // namespace canon::cli
