#include "text/jcs_order.hpp"

#include "wire/walk.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

// Emits what it hears. The input was canonical and ranking keeps keys apart, so nothing can fail.
struct Reorderer : Visitor {
  Emitter emitter;

  bool null(At at) { return scalar(at); }
  bool boolean(At at, bool /*value*/) { return scalar(at); }
  bool integer(At at, std::int64_t /*value*/) { return scalar(at); }
  bool floating(At at, std::uint64_t /*bits*/) { return scalar(at); }
  bool string(At at, Bytes /*content*/) { return scalar(at); }

  bool key(At at, Bytes content) {
    std::uint8_t* const place = emitter.out;
    emitter.out = put_raw(place, {at, content.data() + content.size()});
    rank({emitter.out - content.size(), emitter.out});
    emitter.add_key(place);
    return true;
  }
  bool open(At /*at*/, Kind kind, std::size_t /*count*/) {
    begin_value();
    return kind == Kind::map ? emitter.open<Kind::map>() : emitter.open<Kind::array>();
  }
  bool close(At /*after*/, Kind kind) {
    if (kind == Kind::map) return emitter.close_map();
    emitter.close_array();
    return true;
  }

  void begin_value() {
    if (emitter.inside() == Kind::array) emitter.count_item();
  }
  bool scalar(At at) {
    begin_value();
    emitter.out = put_raw(emitter.out, {at, read_item(at).next});
    return true;
  }
};

}  // namespace

Bytes JcsOrder::reorder(Bytes checked) {
  Reorderer reorderer{{}, Emitter(pending_, written_, checked.size())};
  portable::walk<Input::checked>(checked, reorderer);
  reorderer.emitter.finish();
  return pending_.assemble(assembled_);
}

}  // namespace canon::inline CANON_ABI::detail
