// Runs a PathAutomaton down a tree, one child at a time.
#pragma once

#include "value/path_automaton.hpp"

namespace canon::inline CANON_ABI::detail {

// All of it throws std::bad_alloc.
class PathStepper {
 public:
  using RouteId = std::size_t;

  // A state that a value is in, and how it got there.
  struct Thread {
    PathAutomaton::StateId state;
    RouteId route;
  };
  struct Reach {
    bool named = false;   // a path ends at the value
    bool inside = false;  // a path goes on into it
  };

  // Makes the root the current value. With `keeps_routes`, each way to a value is a thread of its
  // own. That can take any amount of work, so it gives up after `budget` steps.
  Reach start(const PathAutomaton& automaton, bool keeps_routes = false,
              std::uint64_t budget = ~std::uint64_t{0});

  // These make a child of the container at `depth` the current value. For routes, `container` must
  // grow with the container's place in the document.
  Reach key(std::size_t depth, std::string_view key, std::size_t container = 0,
            std::size_t index = 0);
  Reach index(std::size_t depth, std::size_t index, std::size_t count, std::size_t container = 0);

  // Of the container at `depth`: whether a key above this one may match, and the first index from
  // this one on that may, or the count.
  [[nodiscard]] bool wants_keys_after(std::size_t depth, std::string_view key) const;
  [[nodiscard]] std::size_t next_wanted(std::size_t depth, std::size_t index,
                                        std::size_t count) const;

  // Those of the current value.
  [[nodiscard]] std::span<const Thread> threads() const { return threads_at(starts_.size() - 1); }

  // The order of RFC 9535, for two routes of one path.
  [[nodiscard]] bool precedes(RouteId a, RouteId b) const;

  // Whether the budget allows for one more thing to be remembered.
  bool may_keep() { return spend(kCostOfKeeping); }
  [[nodiscard]] bool gave_up() const { return budget_ == 0; }

 private:
  static constexpr std::uint64_t kCostOfKeeping = 32;

  // One segment's choice of a child, after those of the segments before.
  struct Route {
    RouteId before;
    std::size_t container;
    std::uint32_t rank;
    std::int64_t position;  // negative in a slice that runs backwards
  };

  [[nodiscard]] std::span<const Thread> threads_at(std::size_t depth) const;
  bool spend(std::uint64_t cost);
  template <class Follow>
  Reach step(std::size_t depth, std::size_t container, std::size_t index, Follow follow);
  void take(PathAutomaton::StateId target, const Route& route);
  void enter(Thread thread);

  const PathAutomaton* automaton_ = nullptr;
  std::vector<Thread> threads_;      // of the current value and each container around it
  std::vector<std::size_t> starts_;  // where those of each depth start
  std::vector<Route> routes_;
  std::vector<std::uint64_t> last_steps_;  // when each state was last entered
  std::uint64_t step_ = 0;
  std::uint64_t budget_ = 0;
  bool keeps_routes_ = false;
  Reach reach_;
};

}  // namespace canon::inline CANON_ABI::detail
