// The one-line conversions: a context for one call, and a copy of its result.
#include <canon/codec.hpp>
#include <canon/context.hpp>

#include "value/thread_spare.hpp"
#include "wire/status.hpp"

namespace canon::inline CANON_ABI {
namespace {

Result<Buffer> owned(const Lookup& document) { return detail::to_buffer(document); }
Result<Digest> owned(const Result<Digest>& digest) { return digest; }
Result<std::string> owned(const Result<std::string_view>& text) {
  if (!text) return text.error();
  return detail::guarded([&]() -> Result<std::string> { return std::string(*text); });
}

template <class Job, class Input, class... Options>
auto once(Job job, Input input, Options... options) {
  Context own;
  Context* const spare =
      input.size() <= detail::kLargestSmallDocument ? detail::thread_spare<Context>() : nullptr;
  return owned(((spare != nullptr ? *spare : own).*job)(input, options...));
}

}  // namespace

Result<Buffer> detail::to_buffer(const Lookup& document) noexcept {
  if (!document) return document.error();
  const Bytes bytes = document->bytes();
  return guarded([&]() -> Result<Buffer> { return Buffer(bytes.begin(), bytes.end()); });
}

Result<Buffer> from_text(std::string_view text) noexcept { return once(&Context::from_text, text); }

Result<std::string> to_text(Bytes bytes, Layout layout) noexcept {
  return once(&Context::to_text, bytes, layout);
}

Result<std::string> format_text(std::string_view text, Layout layout) noexcept {
  return once(&Context::format_text, text, layout);
}

Result<Digest> hash_text(std::string_view text) noexcept { return once(&Context::hash_text, text); }

Result<std::string> jcs(Bytes bytes, Ints ints) noexcept {
  return once(&Context::jcs, bytes, ints);
}

Result<std::string> jcs_text(std::string_view text, Ints ints) noexcept {
  return once(&Context::jcs_text, text, ints);
}

Result<Digest> hash_jcs(Bytes bytes, Ints ints) noexcept {
  return once(&Context::hash_jcs, bytes, ints);
}

Result<Digest> hash_jcs_text(std::string_view text, Ints ints) noexcept {
  return once(&Context::hash_jcs_text, text, ints);
}

Result<Buffer> without(View value, std::span<const std::string_view> paths) noexcept {
  Context context;
  return owned(context.without(value, paths));
}

}  // namespace canon::inline CANON_ABI
