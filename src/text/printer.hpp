// Bytes to text.
#pragma once

#include <canon/convert.hpp>

#include "wire/emitter.hpp"
#include "wire/walk.hpp"

namespace canon::inline CANON_ABI::detail {

// The text lies in the buffer that was given, with a NUL after it. All of these throw
// std::bad_alloc.
using Printed = Result<std::string_view>;

// The normal or the pretty form.
CANON_IN_EACH_KERNEL(Printed print(Bytes bytes, Input input, Layout layout, ByteScratch& buffer))

// RFC 8785 of checked bytes, but for its order of keys: they stay as they come.
struct JcsOptions {
  Ints ints;
  bool keys_are_ranked = false;  // see jcs_order.hpp
};
CANON_IN_EACH_KERNEL(Printed print_jcs(Bytes bytes, JcsOptions options, ByteScratch& buffer,
                                       bool& order_may_differ))

}  // namespace canon::inline CANON_ABI::detail
