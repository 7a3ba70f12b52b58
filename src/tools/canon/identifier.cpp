#include "tools/canon/identifier.hpp"

#include <ranges>

#include "tools/canon/hash_all.hpp"
#include "tools/canon/options.hpp"

namespace canon::cli {
namespace {

// Follows the matches of each part of a key. No value starts with it.
constexpr std::array<std::uint8_t, 1> kEndOfPart{0xff};

// Of a well-formed path such as $.order.id; none for any other kind.
std::vector<std::string_view> names_in(std::string_view path) {
  std::vector<std::string_view> names;
  std::string spelled = "$";
  for (const auto name : path | std::views::split('.') | std::views::drop(1)) {
    append_step(spelled, names.emplace_back(name));
  }
  if (spelled != path) names.clear();
  return names;
}

}  // namespace

Identity::Identity(const Arguments& arguments) : options(library_options(arguments)) {
  for (const std::string_view path : arguments.values(kKey)) {
    key.push_back({path, compiled_path(path), names_in(path)});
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
    const Error error = append_matches(*record, part);
    if (error.status == Status::out_of_memory) return BadRecord{index, error};
    if (error.status != Status::ok) {
      return BadRecord{index, {}, "missing key " + printable(part.path)};
    }
    key_bytes_.append(kEndOfPart);
  }
  value_bytes_.append(left_out.empty() ? record->bytes()
                                       : context_.without(*record, left_out)->bytes());
  return std::nullopt;
}

Error Identifier::append_matches(View record, const Identity::KeyPart& part) {
  if (part.names.empty()) {
    const auto matches = context_.select(record, part.compiled);
    if (!matches) return matches.error();
    for (const View match : *matches) key_bytes_.append(match.bytes());
    return {matches->empty() ? Status::not_found : Status::ok};
  }
  // Unlike select(), this stops at the value.
  for (const std::string_view name : part.names) {
    const Lookup child = record[name];
    if (!child) return child.error();
    record = *child;
  }
  key_bytes_.append(record.bytes());
  return {};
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
