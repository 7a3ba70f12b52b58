// Bytes to text.
#pragma once

#include <canon/convert.hpp>

#include "text/numbers.hpp"
#include "wire/scratch.hpp"
#include "wire/walk.hpp"

namespace canon::inline CANON_ABI::detail {

// The text lies in the buffer that was given, with a NUL after it. All of these throw
// std::bad_alloc.
using Printed = Result<std::string_view>;

using TextSink = std::function<void(std::string_view)>;

// The normal or the pretty form. If pretty text outgrows the buffer and there is a sink, that gets
// all but the end of it.
CANON_IN_EACH_KERNEL(Printed print(Bytes bytes, Input input, Layout layout, ByteScratch& buffer,
                                   const TextSink* sink))

// Any other form, of checked bytes, but for RFC 8785's order of keys: they stay as they come.
struct FormRules {
  NumberRules numbers;
  bool keys_are_ranked = false;  // see jcs_order.hpp
};
CANON_IN_EACH_KERNEL(Printed print_form(Bytes bytes, FormRules rules, ByteScratch& buffer,
                                        bool& order_may_differ))

}  // namespace canon::inline CANON_ABI::detail
