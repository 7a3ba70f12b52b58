// Loops and choices for the preprocessor.
#pragma once

// `apply(item)` for up to 256 items, with commas between. Each rescan expands one more.
#define CANON_DETAIL_FOR_EACH(apply, ...) CANON_DETAIL_256(CANON_DETAIL_STEP(apply, __VA_ARGS__))
#define CANON_DETAIL_STEP(apply, item, ...) \
  apply(item) __VA_OPT__(, CANON_DETAIL_NEXT CANON_DETAIL_PARENS(apply, __VA_ARGS__))
#define CANON_DETAIL_NEXT() CANON_DETAIL_STEP
#define CANON_DETAIL_PARENS ()
#define CANON_DETAIL_256(...) \
  CANON_DETAIL_64(CANON_DETAIL_64(CANON_DETAIL_64(CANON_DETAIL_64(__VA_ARGS__))))
#define CANON_DETAIL_64(...) \
  CANON_DETAIL_16(CANON_DETAIL_16(CANON_DETAIL_16(CANON_DETAIL_16(__VA_ARGS__))))
#define CANON_DETAIL_16(...) \
  CANON_DETAIL_4(CANON_DETAIL_4(CANON_DETAIL_4(CANON_DETAIL_4(__VA_ARGS__))))
#define CANON_DETAIL_4(...) CANON_DETAIL_1(CANON_DETAIL_1(CANON_DETAIL_1(__VA_ARGS__)))
#define CANON_DETAIL_1(...) __VA_ARGS__

// Parentheses after CANON_DETAIL_COMMA make a comma, which moves `yes` into third place.
#define CANON_DETAIL_IF_PARENTHESIZED(item, yes, no) \
  CANON_DETAIL_THIRD_OF(CANON_DETAIL_COMMA item, yes, no, )
#define CANON_DETAIL_COMMA(...) ,
#define CANON_DETAIL_THIRD_OF(...) CANON_DETAIL_THIRD(__VA_ARGS__)
#define CANON_DETAIL_THIRD(first, second, third, ...) third
