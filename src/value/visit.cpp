#include "value/visit.hpp"

namespace canon::inline CANON_ABI::detail {

Result<void> visit(Bytes bytes, TokenCall call, void* visitor) {
  return CANON_DISPATCH(visit)(bytes, call, visitor);
}

}  // namespace canon::inline CANON_ABI::detail
