// Finds what paths match in bytes, in the walk that also checks them.
#pragma once

#include "value/path_stepper.hpp"
#include "wire/walk.hpp"

namespace canon::inline CANON_ABI::detail {

// All of it throws std::bad_alloc.
class PathFollower {
 public:
  using At = Visitor::At;

  // A value that a path ends at.
  struct Hit {
    At entry;  // its key, in a map; otherwise the value
    At value;
    At end;
  };
  // A container around a hit.
  struct Holder {
    At at;
    std::size_t hits;  // among its own children
  };

  // Appends each match of each path to `matches`. `offset` is that of the bytes in their document.
  Error select(Bytes bytes, std::size_t offset, Input input, const Paths& paths,
               std::vector<View>& matches);

  // Finds the hits that lie in no other. They and their holders are in the order of their bytes.
  Error find_outermost(Bytes bytes, Input input, const Paths& paths);
  [[nodiscard]] std::span<const Hit> hits() const { return hits_; }
  [[nodiscard]] std::span<const Holder> holders() const { return holders_; }

  // For the walk, which tells only of the children of containers that open() wanted, and passes in
  // silence as many of those as the last call returned.
  void key(At at, Bytes content) {
    entry_ = at;
    key_ = as_chars(content);
  }
  std::size_t scalar(At at);
  std::optional<std::size_t> open(At at, Kind kind, std::size_t count);
  std::size_t close(At after);
  std::size_t end_child(At after);  // of one that open() did not want

 private:
  static constexpr std::size_t kNoHit = ~std::size_t{0};

  // An open container. The first holds the root.
  struct Level {
    At at;
    Kind kind;
    std::size_t count;
    std::size_t holder;
    std::size_t index = 0;     // of the child being read
    std::size_t hit = kNoHit;  // which that child is
    std::string_view key{};
  };
  struct Match {
    std::size_t path;
    PathStepper::RouteId route;
    std::size_t hit;
  };

  Error follow(Bytes bytes, Input input, const Paths& paths);
  bool begin_child(At at);
  std::size_t pass_unwanted();

  const PathAutomaton* automaton_ = nullptr;
  PathStepper stepper_;
  PathStepper::Reach root_;
  bool finds_all_ = false;
  At entry_ = nullptr;
  std::string_view key_;
  std::vector<Level> levels_;
  std::vector<Hit> hits_;
  std::vector<Holder> holders_;
  std::vector<Match> matches_;
};

CANON_IN_EACH_KERNEL(Stop walk_with_paths(Bytes bytes, Input input, PathFollower& follower))

}  // namespace canon::inline CANON_ABI::detail
