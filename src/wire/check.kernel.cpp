#include "wire/check.hpp"

#include "wire/walk.hpp"

CANON_KERNEL_BEGIN

Stop check_front(Bytes input) {
  Visitor ignorer;
  return walk_front<Input::unchecked>(input, ignorer);
}

const std::uint8_t* skip_front(Bytes checked, std::size_t count) {
  Visitor ignorer;
  return walk_front<Input::checked>(checked, ignorer, count).at;
}

CANON_KERNEL_END
