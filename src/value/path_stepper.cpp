#include "value/path_stepper.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace canon::inline CANON_ABI {
namespace detail {
namespace {

template <class Edges, class Label>
auto first_from(const Edges& edges, const Label& label) {
  return std::partition_point(edges.begin(), edges.end(),
                              [&](const auto& edge) { return edge.label < label; });
}

template <class Edges, class Label, class Take>
void each_labelled(const Edges& edges, const Label& label, Take take) {
  for (auto edge = first_from(edges, label); edge != edges.end() && edge->label == label; ++edge) {
    take(*edge, false);
  }
}

bool wants_every_child(const PathAutomaton::State& state) {
  return state.loops || !state.wildcards.empty();
}

}  // namespace

PathStepper::Reach PathStepper::start(const PathAutomaton& automaton, bool keeps_routes,
                                      std::uint64_t budget) {
  automaton_ = &automaton;
  keeps_routes_ = keeps_routes;
  budget_ = budget;
  threads_.clear();
  starts_.assign(1, 0);
  routes_.resize(keeps_routes ? 1 : 0);
  if (last_steps_.size() < automaton.size()) last_steps_.resize(automaton.size());
  ++step_;
  reach_ = {};
  enter({PathAutomaton::kRoot, 0});
  return reach_;
}

std::span<const PathStepper::Thread> PathStepper::threads_at(std::size_t depth) const {
  const std::size_t end = depth + 1 < starts_.size() ? starts_[depth + 1] : threads_.size();
  return {threads_.data() + starts_[depth], threads_.data() + end};
}

bool PathStepper::spend(std::uint64_t cost) {
  budget_ -= std::min(budget_, cost);
  return !gave_up();
}

void PathStepper::enter(Thread thread) {
  if (!keeps_routes_ && std::exchange(last_steps_[thread.state], step_) == step_) return;
  const PathAutomaton::State& state = (*automaton_)[thread.state];
  threads_.push_back(thread);
  reach_.named |= !state.ended_paths.empty();
  reach_.inside |= state.has_edges;
  if (state.descent != PathAutomaton::kRoot) enter({state.descent, thread.route});
}

void PathStepper::take(PathAutomaton::StateId target, const Route& route) {
  if (!keeps_routes_) return enter({target, 0});
  if (!may_keep()) return;
  routes_.push_back(route);
  enter({target, routes_.size() - 1});
}

// `follow(state, take)` calls `take(edge, backwards)` for each of the state's edges that fits.
template <class Follow>
PathStepper::Reach PathStepper::step(std::size_t depth, std::size_t container, std::size_t index,
                                     Follow follow) {
  if (depth >= starts_.size()) return {};
  const std::size_t end = starts_[depth] + threads_at(depth).size();
  threads_.erase(threads_.begin() + static_cast<std::ptrdiff_t>(end), threads_.end());
  starts_.resize(depth + 2);
  starts_.back() = end;
  ++step_;
  reach_ = {};
  for (std::size_t i = starts_[depth]; i < end && spend(1); ++i) {
    const Thread thread = threads_[i];
    const PathAutomaton::State& state = (*automaton_)[thread.state];
    const auto take_edge = [&](const auto& edge, bool backwards) {
      const auto position = static_cast<std::int64_t>(index);
      take(edge.target, {thread.route, container, edge.rank, backwards ? -position : position});
    };
    if (state.loops) enter(thread);
    for (const auto& edge : state.wildcards) take_edge(edge, false);
    follow(state, take_edge);
  }
  return reach_;
}

PathStepper::Reach PathStepper::key(std::size_t depth, std::string_view key, std::size_t container,
                                    std::size_t index) {
  return step(depth, container, index, [&](const PathAutomaton::State& state, auto take_edge) {
    each_labelled(state.names, key, take_edge);
  });
}

PathStepper::Reach PathStepper::index(std::size_t depth, std::size_t index, std::size_t count,
                                      std::size_t container) {
  return step(depth, container, index, [&](const PathAutomaton::State& state, auto take_edge) {
    const auto from_start = static_cast<std::int64_t>(index);
    each_labelled(state.indexes, from_start, take_edge);
    each_labelled(state.indexes, from_start - static_cast<std::int64_t>(count), take_edge);
    for (const auto& edge : state.slices) {
      if (edge.label.takes(index, count)) take_edge(edge, edge.label.step < 0);
    }
  });
}

bool PathStepper::wants_keys_after(std::size_t depth, std::string_view key) const {
  return std::ranges::any_of(threads_at(depth), [&](const Thread& thread) {
    const PathAutomaton::State& state = (*automaton_)[thread.state];
    return wants_every_child(state) || (!state.names.empty() && state.names.back().label > key);
  });
}

std::size_t PathStepper::next_wanted(std::size_t depth, std::size_t index,
                                     std::size_t count) const {
  const auto size = static_cast<std::int64_t>(count);
  std::int64_t next = size;
  for (const Thread& thread : threads_at(depth)) {
    const PathAutomaton::State& state = (*automaton_)[thread.state];
    if (wants_every_child(state) || !state.slices.empty()) return index;
    // An index counts from the start or, if it is negative, from the end.
    for (const std::int64_t origin : {std::int64_t{0}, size}) {
      const auto edge = first_from(state.indexes, static_cast<std::int64_t>(index) - origin);
      if (edge != state.indexes.end()) next = std::min(next, origin + edge->label);
    }
  }
  return static_cast<std::size_t>(next);
}

bool PathStepper::precedes(RouteId a, RouteId b) const {
  if (a == b) return false;
  while (routes_[a].before != routes_[b].before) {
    a = routes_[a].before;
    b = routes_[b].before;
  }
  const auto choice = [](const Route& route) {
    return std::tuple(route.container, route.rank, route.position);
  };
  return choice(routes_[a]) < choice(routes_[b]);
}

}  // namespace detail

namespace {

PathMatcher::Match match_of(detail::PathStepper::Reach reach) {
  using enum PathMatcher::Match;
  if (reach.named) return named;
  return reach.inside ? inside : none;
}

}  // namespace

Error PathMatcher::refusal(const Paths& paths) noexcept {
  return detail::PathAutomaton::refusal_to_remove(paths);
}

PathMatcher::PathMatcher(Paths paths)
    : paths_(std::move(paths)), stepper_(std::make_unique<detail::PathStepper>()) {
  Result<void>(refusal(paths_)).value();
  if (const auto* automaton = detail::PathAutomaton::of(paths_)) stepper_->start(*automaton);
}
PathMatcher::PathMatcher(PathMatcher&& other) noexcept = default;
PathMatcher& PathMatcher::operator=(PathMatcher&& other) noexcept = default;
PathMatcher::~PathMatcher() = default;

PathMatcher::Match PathMatcher::key(std::size_t depth, std::string_view key) {
  return match_of(stepper_->key(depth, key));
}

PathMatcher::Match PathMatcher::index(std::size_t depth, std::size_t index, std::size_t count) {
  return index < count ? match_of(stepper_->index(depth, index, count)) : Match::none;
}

}  // namespace canon::inline CANON_ABI
