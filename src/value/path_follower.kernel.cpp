#include "value/path_follower.hpp"

CANON_KERNEL_BEGIN
namespace {

// Keeps from the follower all that no path can reach, which then costs little more than its check.
class Filter : public Visitor {
 public:
  CANON_INLINE explicit Filter(PathFollower& follower) : follower_(follower) {}

  CANON_INLINE bool null(At at) { return scalar(at); }
  CANON_INLINE bool boolean(At at, bool /*value*/) { return scalar(at); }
  CANON_INLINE bool integer(At at, std::int64_t /*value*/) { return scalar(at); }
  CANON_INLINE bool floating(At at, std::uint64_t /*bits*/) { return scalar(at); }
  CANON_INLINE bool bytes(At at, Bytes /*content*/) { return scalar(at); }
  CANON_INLINE bool string(At at, Bytes /*content*/) { return scalar(at); }

  CANON_INLINE bool key(At at, Bytes content) {
    if (hidden_depth_ == 0) [[unlikely]]
      follower_.key(at, content);
    return true;
  }

  CANON_INLINE bool open(At at, Kind kind, std::size_t count) {
    if (hidden_depth_ == 0 && unwanted_ == 0) [[unlikely]] {
      if (const std::optional<std::size_t> unwanted = follower_.open(at, kind, count)) {
        unwanted_ = *unwanted;
        return true;
      }
    }
    ++hidden_depth_;
    return true;
  }

  CANON_INLINE bool close(At after, Kind /*kind*/) {
    if (hidden_depth_ == 0) [[unlikely]] {
      unwanted_ = follower_.close(after);
    } else if (--hidden_depth_ == 0) {
      unwanted_ = unwanted_ > 0 ? unwanted_ - 1 : follower_.end_child(after);
    }
    return true;
  }

 private:
  CANON_INLINE bool scalar(At at) {
    if (hidden_depth_ > 0) [[likely]]
      return true;
    if (unwanted_ > 0) [[likely]] {
      --unwanted_;
    } else {
      unwanted_ = follower_.scalar(at);
    }
    return true;
  }

  PathFollower& follower_;
  std::size_t hidden_depth_ = 0;  // containers that are open and that the follower did not want
  std::size_t unwanted_ = 0;      // children of the innermost wanted one, from this one on
};

template <Input Given>
[[gnu::noinline]] Stop walk_filtered(Bytes bytes, PathFollower& follower) {
  Filter filter(follower);
  return walk<Given>(bytes, filter);
}

}  // namespace

Stop walk_with_paths(Bytes bytes, Input input, PathFollower& follower) {
  return input == Input::checked ? walk_filtered<Input::checked>(bytes, follower)
                                 : walk_filtered<Input::unchecked>(bytes, follower);
}

CANON_KERNEL_END
