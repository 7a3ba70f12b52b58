#include "value/piece_plan.hpp"

#include <algorithm>
#include <canon/context.hpp>
#include <map>
#include <ranges>

#include "text/escape.hpp"
#include "wire/put.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

// Each level reads the start of its text once more.
constexpr std::size_t kMostLevels = 8;
constexpr std::size_t kMostEntries = std::size_t{1} << 20;
constexpr std::size_t kLongestKeyText = 1024;

// Reads the text once. A child that goes on for long is scanned again from its start, as a
// container in its own right, and its parent's scan goes on after it.
class Planner {
 public:
  Planner(const TextSource& text, std::size_t piece_size) : text_(text), piece_size_(piece_size) {}

  PiecePlan plan() && {
    const TextRange whole{0, text_.size()};
    const bool has_mark = text_.view(whole.first(kByteOrderMark.size()), buffer_) == kByteOrderMark;
    Container root;
    if (whole.size() > 2 * piece_size_)
      root = plan_container({has_mark ? kByteOrderMark.size() : 0, whole.end}, 1).value_or(root);
    if (root.pieces.empty()) return {{{{}, {whole}, Kind::null, 1, 0}}, {}};
    expect_space_after(root, whole.end, Status::text_trailing);
    return {std::move(root.pieces), fault_};
  }

 private:
  using Pieces = std::vector<TextPiece>;

  struct Container {
    std::uint64_t end = 0;  // of its content
    Pieces pieces;          // none if it is best parsed whole
  };

  // Children up to a comma or the container's end. A map's entries come one by one.
  struct Run {
    std::uint64_t end;
    std::size_t count;
  };

  struct Content {
    std::uint64_t begin;
    std::size_t depth;
    std::vector<Run> runs{};
    std::size_t count = 0;
    std::map<std::uint64_t, Container> large{};  // by where the child starts
  };

  struct MapEntry {
    std::string key;
    TextRange text;
    std::uint64_t key_offset;
    std::uint64_t value_offset;
  };

  void note(Status status, std::uint64_t offset) {
    if (!fault_ || offset < fault_->offset) fault_ = {status, static_cast<std::size_t>(offset)};
  }

  char byte_at(std::uint64_t offset) { return text_.view({offset, offset + 1}, buffer_)[0]; }

  static std::size_t after_space(std::string_view text, std::size_t offset) {
    while (offset < text.size() && is_space(text[offset])) ++offset;
    return offset;
  }
  std::uint64_t after_space(TextRange range) {
    while (range.size() > 0) {
      const std::string_view part = text_.view(range.first(kLongestKeyText), buffer_);
      const std::size_t space = after_space(part, 0);
      range.begin += space;
      if (space < part.size()) break;
    }
    return range.begin;
  }

  void expect_space_after(const Container& container, std::uint64_t end, Status fault) {
    const std::uint64_t next = after_space({std::min(container.end + 1, end), end});
    if (next != end) note(fault, next);
  }

  // Of the array or map that opens in `start`, if one does.
  std::optional<Container> plan_container(TextRange start, std::size_t depth) {
    const std::uint64_t opening = after_space(start);
    const char opener = opening < start.end ? byte_at(opening) : ' ';
    if (opener != '[' && opener != '{') return std::nullopt;
    const bool is_array = opener == '[';

    Content content{opening + 1, depth};
    scan(content, is_array);
    const std::uint64_t end = content.runs.back().end;
    Pieces pieces{{char(is_array ? kTag<Kind::array> : kTag<Kind::map>) + varint(content.count)}};
    if (!(is_array ? plan_items(content, pieces) : plan_entries(content, pieces)))
      return Container{end, {}};

    if (end == text_.size()) {
      note(Status::text_unexpected_end, end);
    } else if (byte_at(end) != (is_array ? ']' : '}')) {
      note(Status::text_syntax, end);
    }
    return Container{end, std::move(pieces)};
  }

  void scan(Content& content, bool is_array) {
    std::uint64_t child = content.begin;
    std::optional<std::uint64_t> entered;
    const auto add_run = [&](std::uint64_t end, std::size_t count) {
      content.count += count;
      if (!is_array && content.count > kMostEntries) content.runs.clear();
      content.runs.push_back({end, count});
      child = end + 1;
    };

    Splitter splitter;
    std::vector<std::size_t> ends;
    std::uint64_t patience = 2 * piece_size_;
    for (std::uint64_t at = child; at < text_.size();) {
      const TextRange stretch = TextRange{at, text_.size()}.first(piece_size_);
      ends.clear();
      const std::size_t closer = splitter.scan(text_.view(stretch, buffer_), ends);
      if (closer != std::string_view::npos) ends.push_back(closer);
      // Only the first of the children that end in a stretch can be longer than one. Siblings tend
      // to be alike, and where memory is no concern, a few pieces are enough for the threads.
      if (!ends.empty() && text_.is_in_memory())
        patience = std::max(patience, std::min(2 * (at + ends.front() - child), text_.size() / 3));
      for (std::size_t i = 0; i < ends.size();) {
        const std::size_t count = is_array && entered != child ? ends.size() - i : 1;
        i += count;
        add_run(at + ends[i - 1], count);
      }
      if (closer != std::string_view::npos) return;

      at = stretch.end;
      if (at - child <= patience || entered == child || content.depth == kMostLevels) continue;
      entered = child;
      if (const std::optional<std::uint64_t> end = enter(content, is_array, {child, at})) {
        at = *end + 1;
        splitter = {};
      }
    }
    add_run(text_.size(), 1);
  }

  // Plans the container that a child holds, and gives the end of its content.
  std::optional<std::uint64_t> enter(Content& parent, bool is_item, TextRange child) {
    TextRange value = child;
    if (!is_item) {
      const std::optional<MapEntry> entry = read_entry(child);
      if (!entry) return std::nullopt;
      value.begin = entry->value_offset;
    }
    std::optional<Container> container = plan_container(value, parent.depth + 1);
    if (!container) return std::nullopt;
    const std::uint64_t end = container->end;
    if (!container->pieces.empty()) parent.large.emplace(child.begin, *std::move(container));
    return end;
  }

  // The pieces of a child that was entered, or none.
  Pieces take_pieces(Content& parent, TextRange child) {
    const auto large = parent.large.find(child.begin);
    if (large == parent.large.end()) return {};
    expect_space_after(large->second, child.end, Status::text_syntax);
    return std::move(large->second.pieces);
  }

  bool plan_items(Content& content, Pieces& pieces) {
    TextRange items{content.begin, content.runs.back().end};
    if (content.count == 1 && after_space(items) == items.end) return false;
    for (const Run& run : content.runs) {
      items.end = run.end;
      Pieces own = take_pieces(content, items);
      if (own.empty()) own.push_back({{}, {items}, Kind::array, run.count, content.depth});
      pieces.append_range(own | std::views::as_rvalue);
      items.begin = run.end + 1;
    }
    return true;
  }

  std::optional<MapEntry> read_entry(TextRange entry) {
    const std::string_view head = text_.view(entry.first(kLongestKeyText), buffer_);
    const std::size_t quote = after_space(head, 0);
    if (quote == head.size() || head[quote] != '"') return std::nullopt;
    std::size_t end = quote + 1;
    bool is_plain = true;
    for (; end < head.size() && head[end] != '"'; end += head[end] == '\\' ? 2 : 1)
      is_plain = is_plain && head[end] >= ' ' && head[end] <= '~' && head[end] != '\\';
    const std::size_t colon = after_space(head, end + 1);
    if (colon >= head.size() || head[colon] != ':') return std::nullopt;
    const Result<std::string_view> key =
        is_plain ? head.substr(quote + 1, end - quote - 1)
                 : keys_.from_text(head.substr(quote, colon - quote)).as_string();
    if (!key) return std::nullopt;
    return MapEntry{std::string(*key), entry, entry.begin + quote, entry.begin + colon + 1};
  }

  bool plan_entries(Content& content, Pieces& pieces) {
    // Small entries cost more to sort and gather here than to parse.
    const std::size_t least_mean_size = piece_size_ / (text_.is_in_memory() ? 512 : 32);
    if (content.count > kMostEntries ||
        (content.runs.back().end - content.begin) / content.count < least_mean_size) {
      return false;
    }
    std::vector<MapEntry> entries;
    entries.reserve(content.count);
    for (std::uint64_t begin = content.begin; const Run& run : content.runs) {
      std::optional<MapEntry> entry = read_entry({std::exchange(begin, run.end + 1), run.end});
      if (!entry) return false;
      entries.push_back(*std::move(entry));
    }
    if (!std::ranges::is_sorted(entries, {}, &MapEntry::key))
      std::ranges::stable_sort(entries, {}, &MapEntry::key);
    group_entries(entries, content, pieces);
    return true;
  }

  void group_entries(std::span<const MapEntry> sorted, Content& content, Pieces& pieces) {
    std::vector<TextRange> group;
    std::uint64_t group_size = 0;
    const auto add_group = [&] {
      std::ranges::sort(group, {}, &TextRange::begin);
      std::vector<TextRange> joined;
      for (const TextRange& range : group) {
        if (joined.empty() || joined.back().end + 1 != range.begin) joined.push_back(range);
        joined.back().end = range.end;
      }
      if (!group.empty())
        pieces.push_back({{}, std::move(joined), Kind::map, group.size(), content.depth});
      group.clear();
      group_size = 0;
    };
    for (const MapEntry& entry : sorted) {
      if (&entry != sorted.data() && (&entry - 1)->key == entry.key)
        note(Status::text_duplicate_key, entry.key_offset);
      Pieces own = take_pieces(content, entry.text);
      if (!own.empty() || group_size + entry.text.size() > piece_size_) add_group();
      if (own.empty()) {
        group.push_back(entry.text);
        group_size += entry.text.size();
      } else {
        own.front().prefix.insert(0, varint(entry.key.size()) + entry.key);
        pieces.append_range(own | std::views::as_rvalue);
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
  std::optional<Error> fault_;
};

}  // namespace

PiecePlan plan_pieces(const TextSource& text, std::size_t piece_size) {
  return Planner(text, piece_size).plan();
}

}  // namespace canon::inline CANON_ABI::detail
