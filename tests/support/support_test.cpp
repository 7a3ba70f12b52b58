// Other tests pass by seeing no allocation, so the watch must be shown to see them.
#include <gtest/gtest.h>
#include <canon/convert.hpp>

#include "support/allocations.hpp"
#include "support/bytes.hpp"
#include "support/print.hpp"

namespace canon::test {
namespace {

TEST(AllocationWatch, SeesTheTestAndTheLibrary) {
  EXPECT_EQ(allocations_of([] { return Exact("four"); }), 1U);
  EXPECT_EQ(bytes_allocated_by([] { return Exact("four"); }), 4U);
  EXPECT_GT(allocations_of([] { return from_text("[1]"); }), 0U);
}

TEST(AllocationWatch, FailsTheChosenAllocations) {
  bool granted[4];
  {
    const AllocationWatch watch(1, 2);
    for (bool& outcome : granted) {
      void* const block = operator new(1, std::nothrow);
      outcome = block != nullptr;
      operator delete(block);
    }
  }
  EXPECT_TRUE(granted[0] && !granted[1] && !granted[2] && granted[3]);
}

TEST(AllocationWatch, ReachesTheLibrary) {
  const Status status = [] {
    const AllocationWatch watch(0);
    return from_text("[1]").error().status;
  }();
  EXPECT_EQ(status, Status::out_of_memory);
}

}  // namespace
}  // namespace canon::test
