#include "value/visit.hpp"

namespace canon::detail {

Result<void> visit(Bytes bytes, TokenCall call, void* visitor) {
  return CANON_DISPATCH(visit)(bytes, call, visitor);
}

}  // namespace canon::detail
