#include "value/path_automaton.hpp"

#include <algorithm>
#include <map>

namespace canon::inline CANON_ABI {
namespace detail {

PathAutomaton::PathAutomaton(std::span<const std::string_view> paths) {
  add_state();
  std::map<std::pair<StateId, std::string_view>, StateId> known_segments;
  std::vector<Selector> segment;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    StateId state = kRoot;
    PathReader reader(paths[i]);
    const std::uint8_t* start = reader.stop().at;
    while (const std::optional<Selector> selector = reader.next()) {
      segment.push_back(*selector);
      if (!selector->ends_segment) continue;
      const auto [known, is_new] =
          known_segments.try_emplace({state, as_chars({start, reader.stop().at})});
      if (is_new) known->second = add_segment(state, segment);
      state = known->second;
      start = reader.stop().at;
      segment.clear();
    }
    states_[state].ended_paths.push_back(static_cast<std::uint32_t>(i));
  }
  for (State& state : states_) {
    std::ranges::sort(state.names, {}, &Edge<std::string>::label);
    std::ranges::sort(state.indexes, {}, &Edge<std::int64_t>::label);
  }
  find_outer_keys();
}

PathAutomaton::StateId PathAutomaton::add_state() {
  states_.emplace_back();
  return static_cast<StateId>(states_.size() - 1);
}

PathAutomaton::StateId PathAutomaton::add_segment(StateId from, std::span<const Selector> segment) {
  if (segment.front().descends) {
    if (states_[from].descent == kRoot) {
      const StateId descent = add_state();
      states_[descent].loops = true;
      states_[from].descent = descent;
    }
    from = states_[from].descent;
  }
  const StateId target = add_state();
  State& state = states_[from];
  state.has_edges = true;
  std::uint32_t rank = 0;
  for (const Selector& selector : segment) {
    switch (selector.type) {
      case Selector::Type::name: state.names.push_back({selector.name(), target, rank}); break;
      case Selector::Type::index: state.indexes.push_back({selector.index, target, rank}); break;
      case Selector::Type::slice: state.slices.push_back({selector.slice, target, rank}); break;
      case Selector::Type::wildcard: state.wildcards.push_back({{}, target, rank}); break;
    }
    if (selector.descends || rank > 0 || selector.slice.step < 0) matches_in_order_ = false;
    ++rank;
  }
  return target;
}

void PathAutomaton::find_outer_keys() {
  constexpr std::size_t kFew = 8;
  const State& root = states_[kRoot];
  const auto is_last = [&](const Edge<std::string>& edge) {
    return !states_[edge.target].has_edges && states_[edge.target].descent == kRoot;
  };
  if (root.names.size() <= kFew && root.indexes.empty() && root.slices.empty() &&
      root.wildcards.empty() && root.descent == kRoot && std::ranges::all_of(root.names, is_last)) {
    for (const auto& edge : root.names) outer_keys_.push_back(edge.label);
  }
}

Error PathAutomaton::refusal_to_remove(const Paths& paths) {
  if (!paths.automaton_) return paths.error_;
  const std::vector<std::uint32_t>& whole = (*paths.automaton_)[kRoot].ended_paths;
  return whole.empty() ? Error() : Error{Status::bad_path, whole.front()};
}

}  // namespace detail

void Paths::compile(std::span<const std::string_view> paths) noexcept {
  const auto job = [&]() -> Result<void> {
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (!check_path(paths[i])) return Error{Status::bad_path, i};
    }
    if (!paths.empty()) automaton_ = std::make_shared<const detail::PathAutomaton>(paths);
    return {};
  };
  error_ = detail::guarded(job).error();
}

}  // namespace canon::inline CANON_ABI
