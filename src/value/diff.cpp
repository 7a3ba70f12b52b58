// Both documents are read once, side by side.
#include <canon/convert.hpp>
#include <canon/diff.hpp>

#include "text/path.hpp"
#include "value/view_access.hpp"
#include "wire/item.hpp"

namespace canon::inline CANON_ABI {
namespace detail {
namespace {

// An array or map that both documents have, and that is being compared.
struct OpenPair {
  std::uint64_t count_in_a;  // of an array's items, or of a map's entries that are yet to come
  std::uint64_t count_in_b;
  bool is_map;
  std::size_t added_before;           // how many keys the outer maps had put off
  const std::uint8_t* key = nullptr;  // of the current entry
  std::size_t items_begun = 0;
};

// A place in each document.
struct Pair {
  const std::uint8_t* a;
  const std::uint8_t* b;

  [[nodiscard]] Pair moved_to(const std::uint8_t* in_a) const { return {in_a, b + (in_a - a)}; }
};

class Differ {
 public:
  Differ(View a, View b, const std::function<void(const Change&)>& visit)
      : a_(a), b_(b), visit_(visit), run_end_{begin_of(a), begin_of(b)} {}

  void run() {
    if (a_ == b_) return;
    Pair at{begin_of(a_), begin_of(b_)};
    compare_or_open(at);
    while (!open_.empty()) at = open_.back().is_map ? resume_map(at) : resume_array(at);
  }

 private:
  static constexpr std::size_t kLookAhead = 8192;

  [[nodiscard]] bool on_run(Pair at) const { return run_end_.a - at.a == run_end_.b - at.b; }

  // Whether b has the same bytes as a has up to `a_end`. Finding the end of a whole run of equal
  // bytes at once makes this a comparison of pointers for most items.
  CANON_INLINE bool same(Pair at, const std::uint8_t* a_end) {
    if (a_end <= run_end_.a && on_run(at)) [[likely]]
      return true;
    find_run(at, between(at.a, a_end));
    return a_end <= run_end_.a;
  }

  [[gnu::noinline]] void find_run(Pair at, std::size_t needed) {
    constexpr std::size_t kStride = 512;
    const std::size_t most =
        std::min({needed + kLookAhead, between(at.a, end_of(a_)), between(at.b, end_of(b_))});
    std::size_t size = on_run(at) && at.a < run_end_.a ? between(at.a, run_end_.a) : 0;
    while (size + kStride <= most && std::memcmp(at.a + size, at.b + size, kStride) == 0)
      size += kStride;
    while (size + 8 <= most && load_little(at.a + size) == load_little(at.b + size)) size += 8;
    while (size < most && at.a[size] == at.b[size]) ++size;
    run_end_ = at.moved_to(at.a + size);
  }

  // The end of a container that lies within a run of equal bytes, or null. A failed try is wasted,
  // so tries stop while they have cost more than all that has been compared.
  const std::uint8_t* skip_if_same(Pair at) {
    if (!takes_shortcuts() || wasted_ > 4 * kLookAhead + between(begin_of(a_), at.a))
      return nullptr;
    same(at, at.a + std::min(kLookAhead, between(at.a, end_of(a_))));
    const Stop stop = CANON_DISPATCH(check_front)({at.a, run_end_.a});
    if (!stop.failed()) return stop.at;
    wasted_ += between(at.a, stop.at);
    return nullptr;
  }

  // Moves `at` past two values, or to their first children if it opens them, and then gives true.
  CANON_INLINE bool compare_or_open(Pair& at) {
    const Item item = read_item(at.a);
    if (!item.is_container() || *at.a != *at.b) {
      at = same(at, item.next) ? at.moved_to(item.next) : report(at);
      return false;
    }
    if (const std::uint8_t* end = skip_if_same(at)) {
      at = at.moved_to(end);
      return false;
    }
    const Varint a = read_checked_varint(at.a + 1);
    const Varint b = read_checked_varint(at.b + 1);
    open_.push_back({a.value, b.value, item.kind == Kind::map, added_.size()});
    at = {a.next, b.next};
    return true;
  }

  // Each of these goes on until the innermost pair ends or another opens.
  Pair resume_array(Pair at) {
    OpenPair& array = open_.back();
    while (array.items_begun < std::min(array.count_in_a, array.count_in_b)) {
      ++array.items_begun;
      if (compare_or_open(at)) return at;
    }
    while (array.items_begun++ < std::max(array.count_in_a, array.count_in_b)) {
      if (array.count_in_a > array.count_in_b) {
        at.a = report({at.a, nullptr}).a;
      } else {
        at.b = report({nullptr, at.b}).b;
      }
    }
    open_.pop_back();
    return at;
  }

  Pair resume_map(Pair at) {
    OpenPair& map = open_.back();
    while (map.count_in_a > 0 || map.count_in_b > 0) {
      const int order = map.count_in_a == 0 ? 1 : map.count_in_b == 0 ? -1 : order_of_keys(at);
      if (order <= 0) --map.count_in_a;
      if (order >= 0) --map.count_in_b;
      map.key = at.a;
      if (order == 0) [[likely]] {
        at = at.moved_to(read_key(at.a).next);
        if (compare_or_open(at)) return at;
      } else if (order < 0) {
        at.a = report({read_key(at.a).next, nullptr}).a;
      } else {
        added_.push_back(at.b);
        at.b = skip_value(read_key(at.b).next, end_of(b_));
      }
    }
    for (const std::uint8_t* key : std::span(added_).subspan(map.added_before)) {
      map.key = key;
      report({nullptr, read_key(key).next});
    }
    added_.resize(map.added_before);
    open_.pop_back();
    return at;
  }

  CANON_INLINE int order_of_keys(Pair at) {
    const Item key = read_key(at.a);
    return same(at, key.next) ? 0 : compare_keys(key.content(), read_key(at.b).content());
  }

  // A null place means that the document has no such value.
  [[gnu::noinline]] Pair report(Pair at) {
    const auto take = [](View document, const std::uint8_t*& p) -> std::optional<View> {
      if (p == nullptr) return std::nullopt;
      const std::uint8_t* const begin = std::exchange(p, skip_value(p, end_of(document)));
      return ViewAccess::part(document, begin, p);
    };
    change_.path = "$";
    for (const OpenPair& open : open_) {
      open.is_map ? append_key_step(change_.path, read_key(open.key).content())
                  : append_index_step(change_.path, open.items_begun - 1);
    }
    change_.before = take(a_, at.a);
    change_.after = take(b_, at.b);
    visit_(change_);
    return at;
  }

  const View a_;
  const View b_;
  const std::function<void(const Change&)>& visit_;
  Pair run_end_;
  std::size_t wasted_ = 0;
  std::vector<OpenPair> open_;              // on the heap, so that depth costs no stack
  std::vector<const std::uint8_t*> added_;  // keys of the open maps of b, to be reported last
  Change change_;
};

void append_value(std::string& line, View value) {
  const auto text = to_text(value.bytes());
  if (!text) throw std::bad_alloc();  // a view can fail in no other way
  line.append(" ").append(*text);
}

}  // namespace
}  // namespace detail

std::string Change::line() const {
  std::string text = (before && after ? "~ " : before ? "- " : "+ ") + path;
  if (before) detail::append_value(text, *before);
  if (before && after) text += " ->";
  if (after) detail::append_value(text, *after);
  return text;
}

void for_each_change(View a, View b, const std::function<void(const Change&)>& visit) {
  detail::Differ(a, b, visit).run();
}

Result<std::vector<Change>> diff(View a, View b) noexcept {
  return detail::guarded([&]() -> Result<std::vector<Change>> {
    std::vector<Change> changes;
    for_each_change(a, b, [&](const Change& change) { changes.push_back(change); });
    return changes;
  });
}

}  // namespace canon::inline CANON_ABI
