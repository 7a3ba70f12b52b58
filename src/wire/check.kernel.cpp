#include "wire/check.hpp"

#include "wire/walk.hpp"

CANON_KERNEL_BEGIN

Stop check_front(Bytes input) {
  Visitor nobody;
  return walk_front<Input::unchecked>(input, nobody);
}

const std::uint8_t* skip_front(Bytes checked, std::size_t count) {
  Visitor nobody;
  return walk_front<Input::checked>(checked, nobody, count).at;
}

CANON_KERNEL_END
