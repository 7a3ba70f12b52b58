#include "tools/common/read.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <system_error>

namespace canon::os {
namespace {

Descriptor pipe_holding(std::string_view content) {
  std::array<int, 2> ends{};
  EXPECT_EQ(::pipe(ends.data()), 0);
  Descriptor(ends[1], "writer").write(content);
  return {ends[0], "reader"};
}

TEST(Read, TakesUpToTheLimit) {
  EXPECT_EQ(read_at_most(pipe_holding(""), 0)->view(), "");
  EXPECT_EQ(read_at_most(pipe_holding("abc"), 3)->view(), "abc");
}

TEST(Read, StopsOneBytePastTheLimit) {
  const Descriptor pipe = pipe_holding("abcdef");
  EXPECT_FALSE(read_at_most(pipe, 3));
  EXPECT_EQ(read_at_most(pipe, UINT64_MAX)->view(), "ef");
}

TEST(Read, NamesTheFileAndTheReason) {
  try {
    read_file("/");
    FAIL() << "a folder was read";
  } catch (const std::system_error& error) {
    EXPECT_EQ(error.code(), std::errc::is_a_directory);
    EXPECT_STREQ(error.what(), "/: Is a directory");
  }
}

TEST(Block, KeepsItsContentAsItGrowsIntoHugePages) {
  Block block;
  std::string expected;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    const std::string piece(500'001, letter);
    block.append(piece);
    expected += piece;
  }
  EXPECT_TRUE(block.view() == expected);
  EXPECT_THROW(block.room(SIZE_MAX), std::bad_alloc);
  EXPECT_TRUE(block.view() == expected);
}

}  // namespace
}  // namespace canon::os
