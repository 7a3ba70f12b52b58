// A set of paths as one automaton over keys and indexes. Paths that start alike share states.
#pragma once

#include <canon/paths.hpp>

#include "text/path_reader.hpp"

namespace canon::inline CANON_ABI::detail {

class PathAutomaton {
 public:
  using StateId = std::uint32_t;
  static constexpr StateId kRoot = 0;

  template <class Label>
  struct Edge {
    Label label;
    StateId target;
    std::uint32_t rank;  // of the selector, among those of its segment
  };
  struct Wildcard {};

  // Where a value stands after some segments.
  struct State {
    std::vector<Edge<std::string>> names;     // sorted
    std::vector<Edge<std::int64_t>> indexes;  // sorted
    std::vector<Edge<Slice>> slices;
    std::vector<Edge<Wildcard>> wildcards;
    // The segments with `..` start from a state of their own, which passes itself on to every
    // child.
    StateId descent = kRoot;  // none
    bool loops = false;
    bool has_edges = false;
    std::vector<std::uint32_t> ended_paths;
  };

  // The paths must be well-formed.
  explicit PathAutomaton(std::span<const std::string_view> paths);

  // Null if there are no paths.
  static const PathAutomaton* of(const Paths& paths) { return paths.automaton_.get(); }

  // Why the paths cannot be left out of a value; Status::ok if they can.
  static Error refusal_to_remove(const Paths& paths);

  [[nodiscard]] const State& operator[](StateId state) const { return states_[state]; }
  [[nodiscard]] std::size_t size() const { return states_.size(); }

  // Whether each path matches values once at most, and in the order of their bytes.
  [[nodiscard]] bool matches_in_order() const { return matches_in_order_; }

  // If the paths are a few keys of the outermost map, as a signature's are: those. Otherwise none.
  [[nodiscard]] std::span<const std::string> outer_keys() const { return outer_keys_; }

 private:
  StateId add_state();
  StateId add_segment(StateId from, std::span<const Selector> segment);
  void find_outer_keys();

  std::vector<State> states_;
  std::vector<std::string> outer_keys_;
  bool matches_in_order_ = true;
};

}  // namespace canon::inline CANON_ABI::detail
