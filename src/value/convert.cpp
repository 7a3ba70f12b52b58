// The one-line conversions: a context for one call, and a copy of its result.
#include <canon/codec.hpp>
#include <canon/context.hpp>

#include "value/thread_spare.hpp"
#include "wire/status.hpp"

namespace canon::inline CANON_ABI {
namespace {

template <class Owner, class T>
Result<Owner> copy_of(const Result<T>& result) {
  if (!result) return result.error();
  return detail::guarded([&]() -> Result<Owner> { return Owner(result->begin(), result->end()); });
}

// Runs `job(context)` for an input of this size.
template <class Job>
auto once(std::size_t size, Job job) {
  Context own;
  Context* const spare =
      size <= detail::kLargestSmallDocument ? detail::thread_spare<Context>() : nullptr;
  return job(spare != nullptr ? *spare : own);
}

}  // namespace

Result<Buffer> detail::to_buffer(const Lookup& document) noexcept {
  return copy_of<Buffer>(document.transform(&View::bytes));
}

Result<Buffer> from_text(std::string_view text, const Options& options) noexcept {
  return once(text.size(), [&](Context& context) {
    return detail::to_buffer(context.from_text(text, options));
  });
}

Result<Buffer> from_bytes(Bytes bytes, const Options& options) noexcept {
  return once(bytes.size(), [&](Context& context) {
    return detail::to_buffer(context.from_bytes(bytes, options));
  });
}

Result<std::string> to_text(Bytes bytes, const Options& options) noexcept {
  return once(bytes.size(), [&](Context& context) {
    return copy_of<std::string>(context.to_text(bytes, options));
  });
}

Result<std::string> format_text(std::string_view text, const Options& options) noexcept {
  return once(text.size(), [&](Context& context) {
    return copy_of<std::string>(context.format_text(text, options));
  });
}

Result<Digest> hash_text(std::string_view text, const Options& options) noexcept {
  return once(text.size(), [&](Context& context) { return context.hash_text(text, options); });
}

Result<Digest> hash(Bytes bytes, const Options& options) noexcept {
  return once(bytes.size(), [&](Context& context) { return context.hash(bytes, options); });
}

Result<void> check_form(std::string_view text, const Options& options) noexcept {
  return once(text.size(), [&](Context& context) { return context.check_form(text, options); });
}

// What these need grows with the paths too, so they keep nothing.

Result<std::vector<View>> select(View value, const Paths& paths) noexcept {
  Context context;
  return copy_of<std::vector<View>>(context.select(value, paths));
}

Result<std::vector<View>> select(Bytes bytes, const Paths& paths) noexcept {
  Context context;
  return copy_of<std::vector<View>>(context.select(bytes, paths));
}

Result<Buffer> without(View value, const Paths& paths) noexcept {
  Context context;
  return detail::to_buffer(context.without(value, paths));
}

Result<Buffer> without(Bytes bytes, const Paths& paths) noexcept {
  Context context;
  return detail::to_buffer(context.without(bytes, paths));
}

}  // namespace canon::inline CANON_ABI
