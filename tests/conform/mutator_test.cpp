#include "tools/conform/mutator.hpp"

#include <gtest/gtest.h>

#include <canon/hash.hpp>

#include <map>

#include "support/allocations.hpp"

namespace canon::conform {
namespace {

constexpr std::size_t kInputs = 100'000;

TEST(Mutator, MakesValidDocumentsAndEveryRefusal) {
  Mutator mutator(1);
  std::map<Status, std::size_t> seen;
  for (std::size_t i = 0; i < kInputs; ++i) ++seen[check(mutator.input(i)).error().status];
  EXPECT_GT(seen[Status::ok], kInputs / 6);
  for (int code = 1; code <= static_cast<int>(Status::trailing_bytes); ++code) {
    EXPECT_GT(seen[static_cast<Status>(code)], 10U) << name(static_cast<Status>(code));
  }
}

TEST(Mutator, DependsOnTheSeedAndTheIndexAlone) {
  Mutator used(1);
  std::size_t same_for_another_seed = 0;
  for (std::size_t i = 1000; i-- > 0;) {
    const std::string input = hex(used.input(i));
    EXPECT_EQ(input, hex(Mutator(1).input(i)));
    same_for_another_seed += input == hex(Mutator(2).input(i)) ? 1 : 0;
  }
  EXPECT_LT(same_for_another_seed, 10U);
}

TEST(Mutator, AllocatesNothingWhenWarm) {
  Mutator mutator(1);
  const auto make_many = [&] {
    for (std::size_t i = 0; i < 5000; ++i) mutator.input(i);
  };
  make_many();
  EXPECT_EQ(test::allocations_of(make_many), 0U);
}

TEST(Shrink, FindsTheLeastInputWithTheSameRefusal) {
  for (const auto& [code, least] : {std::pair{Status::negative_zero, "048000000000000000"},
                                    {Status::infinity, "04?ff0000000000000"}}) {
    const auto fails = [wanted = code](Bytes input) {
      return check(input).error().status == wanted;
    };
    Mutator mutator(3);
    for (std::size_t i = 0; i < 5000; ++i) {
      if (!fails(mutator.input(i))) continue;
      std::string shrunk = hex(shrink(mutator.input(i), fails));
      if (code == Status::infinity) shrunk[2] = '?';  // of either sign
      EXPECT_EQ(shrunk, least);
    }
  }
}

TEST(Shrink, LowersALengthWithItsContent) {
  const auto fails = [](Bytes input) {
    return check(input) && as_chars(input).find('!') != std::string_view::npos;
  };
  const Buffer shrunk = shrink(as_bytes("\x07\x02\x06\x07stop!it\x02"), fails);
  EXPECT_TRUE(fails(shrunk));
  EXPECT_EQ(shrunk.size(), 3U);
}

TEST(Shrink, TakesAValueOutOfItsContainer) {
  const auto fails = [](Bytes input) {
    return check(input) && std::ranges::count(input, 0x7f) > 0;
  };
  EXPECT_EQ(shrink(Buffer{8, 2, 0, 3, 0x7f, 1, 'a', 0}, fails), (Buffer{3, 0x7f}));
}

TEST(Shrink, GivesUpAfterItsTries) {
  std::size_t tries = 0;
  const Buffer input(100, 7);
  const auto never = [&](Bytes) { return ++tries == 0; };
  EXPECT_EQ(shrink(input, never, 20), input);
  EXPECT_EQ(tries, 20U);
}

}  // namespace
}  // namespace canon::conform
