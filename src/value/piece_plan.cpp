#include "value/piece_plan.hpp"

#include <algorithm>
#include <canon/context.hpp>

#include "text/escape.hpp"
#include "wire/put.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

// Each level reads its text once more.
constexpr std::size_t kMostLevels = 8;
constexpr std::size_t kMostEntries = std::size_t{1} << 20;
constexpr std::size_t kLongestKeyText = 1024;
constexpr std::string_view kJsonSpace = " \t\r\n";

class Planner {
 public:
  Planner(const TextSource& text, std::size_t piece_size) : text_(text), piece_size_(piece_size) {}

  PiecePlan plan() && {
    TextRange whole{0, text_.size()};
    const bool has_mark = text_.view(whole.first(kByteOrderMark.size()), buffer_) == kByteOrderMark;
    if (!descend({has_mark ? kByteOrderMark.size() : 0, whole.end}, 1))
      add({whole}, Kind::null, 1, 0);
    return std::move(plan_);
  }

 private:
  struct MapEntry {
    std::string key;
    TextRange text;
    std::uint64_t key_offset;
    std::uint64_t value_offset;
  };

  void add(std::vector<TextRange> ranges, Kind inside, std::size_t count, std::size_t depth) {
    if (count > 0) plan_.pieces.push_back({{}, std::move(ranges), inside, count, depth});
  }

  void note(Status status, std::uint64_t offset) {
    if (!plan_.fault || offset < plan_.fault->offset)
      plan_.fault = {status, static_cast<std::size_t>(offset)};
  }

  char byte_at(std::uint64_t offset) { return text_.view({offset, offset + 1}, buffer_)[0]; }

  std::uint64_t after_space(TextRange range) {
    while (range.size() > 0) {
      const std::string_view part = text_.view(range.first(kLongestKeyText), buffer_);
      const std::size_t found = part.find_first_not_of(kJsonSpace);
      if (found != std::string_view::npos) return range.begin + found;
      range.begin += part.size();
    }
    return range.end;
  }

  // Calls `visit(offset, commas)` for each stretch of a container's content that has commas of its
  // own, while that returns true. Gives the end of the content.
  template <class Visit>
  std::optional<std::uint64_t> scan(TextRange content, Visit visit) {
    Splitter splitter;
    std::vector<std::size_t> commas;
    while (content.size() > 0) {
      const TextRange stretch = content.first(piece_size_);
      commas.clear();
      const std::size_t closer = splitter.scan(text_.view(stretch, buffer_), commas);
      if (!commas.empty() && !visit(stretch.begin, commas)) return std::nullopt;
      if (closer != std::string_view::npos) return stretch.begin + closer;
      content.begin = stretch.end;
    }
    return content.end;
  }

  // Plans a value and the space around it, if it is a large container. Otherwise adds no piece.
  bool descend(TextRange value, std::size_t depth) {
    if (value.size() <= 2 * piece_size_ || depth > kMostLevels) return false;
    const std::uint64_t start = after_space(value);
    const char opener = start < value.end ? byte_at(start) : ' ';
    if (opener != '[' && opener != '{') return false;

    const std::size_t header = plan_.pieces.size();
    plan_.pieces.emplace_back();
    std::size_t count = 0;
    const TextRange content{start + 1, value.end};
    const std::optional<std::uint64_t> end =
        opener == '[' ? plan_array(content, depth, count) : plan_map(content, depth, count);
    if (!end) {
      plan_.pieces.resize(header);
      return false;
    }
    plan_.pieces[header].prefix =
        char(opener == '[' ? kTag<Kind::array> : kTag<Kind::map>) + varint(count);

    if (*end == value.end) {
      note(Status::text_unexpected_end, *end);
    } else if (byte_at(*end) != (opener == '[' ? ']' : '}')) {
      note(Status::text_syntax, *end);
    } else if (const std::uint64_t next = after_space({*end + 1, value.end}); next != value.end) {
      note(depth == 1 ? Status::text_trailing : Status::text_syntax, next);
    }
    return true;
  }

  std::optional<std::uint64_t> plan_array(TextRange content, std::size_t depth,
                                          std::size_t& count) {
    std::uint64_t next = content.begin;
    // Only the first of the items that end in a stretch can be longer than one.
    const auto plan_items = [&](std::uint64_t offset, std::span<const std::size_t> ends) {
      count += ends.size();
      if (descend({next, offset + ends.front()}, depth + 1)) {
        next = offset + ends.front() + 1;
        ends = ends.subspan(1);
      }
      if (ends.empty()) return true;
      add({{next, offset + ends.back()}}, Kind::array, ends.size(), depth);
      next = offset + ends.back() + 1;
      return true;
    };
    const std::optional<std::uint64_t> end = scan(content, plan_items);
    if (!end || (count == 0 && after_space({next, *end}) == *end)) return std::nullopt;
    plan_items(*end, std::array<std::size_t, 1>{});
    return end;
  }

  std::optional<MapEntry> read_entry(TextRange entry) {
    const std::string_view head = text_.view(entry.first(kLongestKeyText), buffer_);
    const std::size_t quote = head.find_first_not_of(kJsonSpace);
    if (quote == std::string_view::npos || head[quote] != '"') return std::nullopt;
    std::size_t end = quote + 1;
    while (end < head.size() && head[end] != '"') end += head[end] == '\\' ? 2 : 1;
    const std::size_t colon = head.find_first_not_of(kJsonSpace, end + 1);
    if (colon == std::string_view::npos || head[colon] != ':') return std::nullopt;
    const Result<std::string_view> key =
        keys_.from_text(head.substr(quote, colon - quote)).as_string();
    if (!key) return std::nullopt;
    return MapEntry{std::string(*key), entry, entry.begin + quote, entry.begin + colon + 1};
  }

  std::optional<std::uint64_t> plan_map(TextRange content, std::size_t depth, std::size_t& count) {
    std::vector<std::uint64_t> ends;
    const std::optional<std::uint64_t> end =
        scan(content, [&](std::uint64_t offset, std::span<const std::size_t> commas) {
          for (const std::size_t comma : commas) ends.push_back(offset + comma);
          return ends.size() < kMostEntries;
        });
    if (!end) return std::nullopt;
    ends.push_back(*end);
    count = ends.size();
    // Small entries cost more to sort and gather here than to parse.
    const std::size_t least_mean_size = piece_size_ / (text_.is_in_memory() ? 256 : 32);
    if ((*end - content.begin) / count < least_mean_size) return std::nullopt;

    std::vector<MapEntry> entries;
    for (const std::uint64_t entry_end : ends) {
      std::optional<MapEntry> entry =
          read_entry({std::exchange(content.begin, entry_end + 1), entry_end});
      if (!entry) return std::nullopt;
      entries.push_back(*std::move(entry));
    }
    std::ranges::stable_sort(entries, {}, &MapEntry::key);
    plan_entries(entries, depth);
    return end;
  }

  void plan_entries(std::span<const MapEntry> sorted, std::size_t depth) {
    std::vector<TextRange> group;
    std::uint64_t group_size = 0;
    const auto add_group = [&] {
      std::ranges::sort(group, {}, &TextRange::begin);
      const std::size_t count = group.size();
      add(std::exchange(group, {}), Kind::map, count, depth);
      group_size = 0;
    };
    for (const MapEntry& entry : sorted) {
      if (&entry != sorted.data() && (&entry - 1)->key == entry.key)
        note(Status::text_duplicate_key, entry.key_offset);
      if (group_size + entry.text.size() > piece_size_) add_group();
      const std::size_t header = plan_.pieces.size();
      if (descend({entry.value_offset, entry.text.end}, depth + 1)) {
        plan_.pieces[header].prefix.insert(0, varint(entry.key.size()) + entry.key);
      } else {
        group.push_back(entry.text);
        group_size += entry.text.size();
      }
    }
    add_group();
  }

  static std::string varint(std::uint64_t number) {
    std::array<std::uint8_t, kMaxVarintSize> bytes{};
    return std::string(as_chars({bytes.data(), put_varint(bytes.data(), number)}));
  }

  const TextSource& text_;
  const std::size_t piece_size_;
  Scratch<char> buffer_;
  Context keys_;
  PiecePlan plan_;
};

}  // namespace

PiecePlan plan_pieces(const TextSource& text, std::size_t piece_size) {
  return Planner(text, piece_size).plan();
}

}  // namespace canon::inline CANON_ABI::detail
