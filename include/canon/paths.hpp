// Naming parts of a value, by the paths of RFC 9535 (JSONPath) less its filters:
//
//   $.items[0].name   $["any key"]   $.items[-1]   $.items[1:5:2]   $.items[*].id   $..id
//   $['a','b']
#pragma once

#include <canon/view.hpp>

#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

namespace canon::inline CANON_ABI {

namespace detail {
class PathAutomaton;
class PathStepper;
}  // namespace detail

// Accepts a well-formed path, whether or not any document has it. For a refusal,
// explain(error, path) says what to write.
CANON_API Result<void> check_path(std::string_view path) noexcept;

// Whether the path is well-formed and can match one value at most: it has only keys and indexes.
CANON_API bool is_singular(std::string_view path) noexcept;

// Adds the step to a map's entry, as in .name or ["any key"].
CANON_API void append_step(std::string& path, std::string_view key);

// Any number of paths, compiled so that a document is matched against them all in one pass. Keep
// one for many documents: it never changes, and copies share it.
class CANON_API Paths {
 public:
  Paths() noexcept = default;
  Paths(std::initializer_list<std::string_view> paths) noexcept { compile(paths); }
  template <std::convertible_to<std::string_view> Path>
  Paths(const Path& path) noexcept : Paths({std::string_view(path)}) {}
  template <class Range>
    requires std::convertible_to<std::ranges::range_reference_t<const Range>, std::string_view>
  Paths(const Range& paths) {
    const std::vector<std::string> kept(std::ranges::begin(paths), std::ranges::end(paths));
    compile(std::vector<std::string_view>(kept.begin(), kept.end()));
  }

  // Status::bad_path, whose offset is the index of the path, or out_of_memory. Every job that is
  // given these paths fails with it, so it need not be tested here.
  [[nodiscard]] Error error() const noexcept { return error_; }

  // Whether it was given no path.
  [[nodiscard]] bool empty() const noexcept { return !automaton_ && error_.status == Status::ok; }

 private:
  friend class detail::PathAutomaton;
  void compile(std::span<const std::string_view> paths) noexcept;

  std::shared_ptr<const detail::PathAutomaton> automaton_;
  Error error_;
};

// Both jobs also take bytes, which they check in the same pass.

// What the paths match: for each path in turn, in the RFC's order, with a map's entries in key
// order.
CANON_API Result<std::vector<View>> select(View value, const Paths& paths) noexcept;
CANON_API Result<std::vector<View>> select(Bytes bytes, const Paths& paths) noexcept;
Result<std::vector<View>> select(const Buffer&& temporary, const Paths& paths) = delete;

// The value less what the paths match. Indexes count in the original, and a path that matches
// nothing is ignored. "$" alone is Status::bad_path.
CANON_API Result<Buffer> without(View value, const Paths& paths) noexcept;
CANON_API Result<Buffer> without(Bytes bytes, const Paths& paths) noexcept;

// Follows paths through a tree of your own, so that what they name need never be looked at. Ask
// about each child of the root, at depth 0, and after Match::inside about that child's children,
// one deeper. Throws std::bad_alloc.
class CANON_API PathMatcher {
 public:
  enum class Match : std::uint8_t {
    none,    // no path names the child or anything in it
    inside,  // a path may name something in it
    named
  };

  // Why without() would refuse the paths, which the constructor throws; or Status::ok.
  static Error refusal(const Paths& paths) noexcept;

  explicit PathMatcher(Paths paths);
  PathMatcher(PathMatcher&& other) noexcept;
  PathMatcher& operator=(PathMatcher&& other) noexcept;
  ~PathMatcher();

  Match key(std::size_t depth, std::string_view key);
  Match index(std::size_t depth, std::size_t index, std::size_t count);

 private:
  Paths paths_;
  std::unique_ptr<detail::PathStepper> stepper_;
};

}  // namespace canon::inline CANON_ABI
