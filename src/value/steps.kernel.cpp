// Steps know their counts and keep their keys in order, so they need only room from the emitter.
#include "value/writer_state.hpp"

CANON_KERNEL_BEGIN
namespace {

using To = Step::To;

// The most that a step writes, apart from content of more than a vector.
constexpr std::size_t kRoomForStep = sizeof(PlainKey) + 2 + Wide::kSize;

CANON_INLINE std::uint8_t* put_key(std::uint8_t* out, const PlainKey& key) {
  const std::uint8_t size = key.size;
  for (std::size_t i = 0; i < sizeof key; i += Block::kSize) {
    Block::load(reinterpret_cast<const std::uint8_t*>(&key) + i).store(out + 1 + i);
  }
  *out = size;
  return out + 1 + size;
}

// Makes room after `out`, which lies beyond the emitter's own place and moves with it.
CANON_INLINE std::uint8_t* with_room(Emitter& emitter, std::uint8_t* out, std::size_t size) {
  if (emitter.has_room(out, size)) [[likely]]
    return out;
  const std::size_t written = between(emitter.out, out);
  out = emitter.with_room(out, size);
  emitter.out = out - written;
  return out;
}

// Null for a step that Canon cannot hold. `reserved` is the room that later steps count on.
CANON_INLINE std::uint8_t* put_step(Emitter& emitter, std::uint8_t* out, const Step& step,
                                    std::size_t reserved) {
  const To to = step.to;
  const std::uint64_t number = step.number;
  const auto* const content = static_cast<const std::uint8_t*>(step.content);
  if (step.key != nullptr) out = put_key(out, *step.key);
  if (to == To::string) {
    if (number > Wide::kSize) out = with_room(emitter, out, number + reserved);
    return put_text(put_tag(out, kTag<Kind::string>), {content, number});
  }
  if (to == To::integer) return put_int(out, static_cast<std::int64_t>(number));
  if (to == To::floating)
    return float_status(number) == Status::ok ? put_float(out, number) : nullptr;
  if (to == To::map) return put_header<Kind::map>(out, number);
  if (to == To::array) return put_header<Kind::array>(out, number);
  if (to == To::boolean) return put_tag(out, tag_of(number != 0));
  if (to == To::null) return put_tag(out, kTag<Kind::null>);
  out = with_room(emitter, out, number + reserved);
  return to == To::bytes ? put_bytes(out, {content, number}) : put_text(out, {content, number});
}

}  // namespace

std::uint8_t* put_steps(Emitter& emitter, std::uint8_t* out, std::span<const Step> steps) {
  const std::size_t reserved = steps.size() * kRoomForStep;
  out = with_room(emitter, out, reserved);
  for (const Step& step : steps) {
    out = put_step(emitter, out, step, reserved);
    if (out == nullptr) [[unlikely]]
      break;
  }
  return out;
}

CANON_KERNEL_END
