#include "value/path_follower.hpp"

#include <algorithm>

#include "value/view_access.hpp"

namespace canon::inline CANON_ABI::detail {

Error PathFollower::follow(Bytes bytes, Input input, const Paths& paths) {
  hits_.clear();
  holders_.clear();
  matches_.clear();
  automaton_ = PathAutomaton::of(paths);
  root_ = {};
  if (automaton_ != nullptr && finds_all_) {
    // Room for four million matches, and eight more for each byte.
    const std::uint64_t budget = (std::uint64_t{1} << 28) + 512 * std::uint64_t{bytes.size()};
    root_ = stepper_.start(*automaton_, !automaton_->matches_in_order(), budget);
  } else if (automaton_ != nullptr) {
    root_ = stepper_.start(*automaton_);
  }
  levels_.assign(1, {bytes.data(), Kind::null, 1, 0});
  const Stop stop = CANON_DISPATCH(walk_with_paths)(bytes, input, *this);
  if (stop.failed()) return stop.error(bytes);
  return automaton_ != nullptr && stepper_.gave_up() ? Error{Status::too_many_matches} : Error{};
}

Error PathFollower::select(Bytes bytes, std::size_t offset, Input input, const Paths& paths,
                           std::vector<View>& matches) {
  if (paths.error().status != Status::ok) return paths.error();
  finds_all_ = true;
  if (const Error error = follow(bytes, input, paths); error.status != Status::ok) return error;
  const auto precedes = [&](const Match& a, const Match& b) {
    if (a.path != b.path) return a.path < b.path;
    return automaton_->matches_in_order() ? a.hit < b.hit : stepper_.precedes(a.route, b.route);
  };
  if (!std::ranges::is_sorted(matches_, precedes)) std::ranges::sort(matches_, precedes);
  const View whole = ViewAccess::document(bytes, offset);
  matches.reserve(matches.size() + matches_.size());
  for (const Match& match : matches_) {
    matches.push_back(ViewAccess::part(whole, hits_[match.hit].value, hits_[match.hit].end));
  }
  return {};
}

Error PathFollower::find_outermost(Bytes bytes, Input input, const Paths& paths) {
  const Error refusal = PathAutomaton::refusal_to_remove(paths);
  finds_all_ = false;
  return refusal.status != Status::ok ? refusal : follow(bytes, input, paths);
}

// Whether the child's own children are wanted.
bool PathFollower::begin_child(At at) {
  Level& level = levels_.back();
  const std::size_t depth = levels_.size() - 2;
  const std::size_t container = between(levels_.front().at, level.at);
  PathStepper::Reach reach = root_;
  if (level.kind == Kind::map) {
    level.key = key_;
    reach = stepper_.key(depth, key_, container, level.index);
  } else if (level.kind == Kind::array) {
    reach = stepper_.index(depth, level.index, level.count, container);
  }
  if (!reach.named) return reach.inside;

  level.hit = hits_.size();
  hits_.push_back({level.kind == Kind::map ? entry_ : at, at, nullptr});
  if (!finds_all_) {
    ++holders_[level.holder].hits;
    return false;
  }
  for (const PathStepper::Thread& thread : stepper_.threads()) {
    for (const std::uint32_t path : (*automaton_)[thread.state].ended_paths) {
      if (!stepper_.may_keep()) return false;
      matches_.push_back({path, thread.route, level.hit});
    }
  }
  return reach.inside;
}

std::size_t PathFollower::pass_unwanted() {
  Level& level = levels_.back();
  if (level.index == level.count || !takes_shortcuts()) return 0;
  const std::size_t depth = levels_.size() - 2;
  std::size_t next = level.index;
  if (level.kind == Kind::array) {
    next = stepper_.next_wanted(depth, level.index, level.count);
  } else if (level.index > 0 && !stepper_.wants_keys_after(depth, level.key)) {
    next = level.count;
  }
  return next - std::exchange(level.index, next);
}

std::size_t PathFollower::end_child(At after) {
  Level& level = levels_.back();
  if (level.hit != kNoHit) hits_[std::exchange(level.hit, kNoHit)].end = after;
  ++level.index;
  return pass_unwanted();
}

std::size_t PathFollower::scalar(At at) {
  begin_child(at);
  return end_child(levels_.back().hit != kNoHit ? read_item(at).next : nullptr);
}

std::optional<std::size_t> PathFollower::open(At at, Kind kind, std::size_t count) {
  if (!begin_child(at)) return std::nullopt;
  levels_.push_back({at, kind, count, holders_.size()});
  holders_.push_back({at, 0});
  return pass_unwanted();
}

std::size_t PathFollower::close(At after) {
  if (levels_.back().holder + 1 == holders_.size() && holders_.back().hits == 0) {
    holders_.pop_back();
  }
  levels_.pop_back();
  return end_child(after);
}

}  // namespace canon::inline CANON_ABI::detail
