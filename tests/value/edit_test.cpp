// Comparing documents, and cutting parts out of them.
#include <gtest/gtest.h>

#include "support/bytes.hpp"
#include "support/interfaces.hpp"

namespace canon::test {
namespace {

TEST(Diff, IsEmptyForTwoSpellingsOfOneValue) {
  EXPECT_EQ(diff_of(R"({"a":[1.0,"é"],"b":{}})", R"({ "b":{}, "a":[1e0,"\u00e9"] })"), "");
}

TEST(Diff, ListsTheFirstDocumentsKeysAndThenTheAddedOnes) {
  EXPECT_EQ(diff_of(R"({"n":3,"tags":["a","b"],"z":{"y":1}})",
                    R"({"a key":null,"n":4,"o":[],"tags":["a"],"z":{"x":1}})"),
            "~ $.n 3 -> 4\n"
            "- $.tags[1] \"b\"\n"
            "- $.z.y 1\n"
            "+ $.z.x 1\n"
            "+ $[\"a key\"] null\n"
            "+ $.o []\n");
}

TEST(Diff, ComparesArraysByIndexAndKindsAsWholes) {
  EXPECT_EQ(diff_of("[1,2]", "[0,1,2]"), "~ $[0] 1 -> 0\n~ $[1] 2 -> 1\n+ $[2] 2\n");
  EXPECT_EQ(diff_of("1", "1.0"), "~ $ 1 -> 1.0\n");
  EXPECT_EQ(diff_of(R"([[1],"a",{}])", R"([{"0":1},h"61",[]])"),
            "~ $[0] [1] -> {\"0\":1}\n~ $[1] \"a\" -> h\"61\"\n~ $[2] {} -> []\n");
}

TEST(Diff, QuotesKeysThatAreNoNames) {
  EXPECT_EQ(diff_of(R"({"":0,"1a":0,"_a1":0,"a\u0000\n\"":0,"a.b":0,"é":0})", "{}"), R"(- $[""] 0
- $["1a"] 0
- $._a1 0
- $["a\u0000\n\""] 0
- $["a.b"] 0
- $["é"] 0
)");
}

TEST(Diff, FindsOneChangeAnywhereInALongRun) {
  for (const std::size_t before :
       {0, 1, 7, 8, 15, 16, 255, 256, 1023, 1024, 4094, 4095, 4096, 4097, 30000}) {
    const std::string head = "[" + repeat("1,", before);
    const std::string tail = repeat(",1", 2000) + ",";
    EXPECT_EQ(diff_of(head + "1" + tail + "5]", head + "300" + tail + "6]"),
              "~ $[" + std::to_string(before) + "] 1 -> 300\n~ $[" + std::to_string(before + 2001) +
                  "] 5 -> 6\n");
    const std::string run = '"' + repeat("x", 2 * before);
    EXPECT_EQ(diff_of(run + "a\"", run + "b\""), "~ $ " + run + "a\" -> " + run + "b\"\n");
  }
}

TEST(Diff, FindsChangesAmongManyEqualRecords) {
  std::string a = "[";
  std::string b = "[";
  std::string lines;
  for (int i = 0; i < 5000; ++i) {
    const bool changed = i % 997 < 3;
    a += R"({"id":[1,2],"name":"some text"},)";
    b += changed ? R"({"id":[1,200],"name":"some text"},)" : R"({"id":[1,2],"name":"some text"},)";
    if (changed) lines += "~ $[" + std::to_string(i) + "].id[1] 2 -> 200\n";
  }
  EXPECT_EQ(diff_of(a + "0]", b + "0]"), lines);
}

TEST(Diff, IsNotMisledByEqualBytesThatAreOtherValues) {
  EXPECT_EQ(diff_of("[[1,1],2]", "[[1],1,2]"), "- $[0][1] 1\n~ $[1] 2 -> 1\n+ $[2] 2\n");
}

TEST(Diff, ReachesTheGreatestDepth) {
  const auto nested = [](const char* leaf) {
    return repeat("[{\"k\":", 256) + leaf + repeat("}]", 256);
  };
  EXPECT_EQ(diff_of(nested("1"), nested("2")), "~ $" + repeat("[0].k", 256) + " 1 -> 2\n");
}

TEST(Without, RemovesOnlyWhatThePathsName) {
  EXPECT_EQ(text_without(R"({"sig":1,"item":{"sig":2}})", {"$.sig"}).shown(),
            R"({"item":{"sig":2}})");
  const char* const text = R"({"a":[0,1,[2,3],4],"b":{"c":5},"d e":6})";
  EXPECT_EQ(text_without(text, {}).shown(), text);
  EXPECT_EQ(text_without(text, {"$.none", "$.a.x", "$.a[4]", "$.b[0]"}).shown(), text);
  EXPECT_EQ(text_without(text, {"$.a[0]", "$.a[1]", "$.a[2][0]", "$.b.c"}).shown(),
            R"({"a":[[3],4],"b":{},"d e":6})");
  EXPECT_EQ(text_without(text, {"$.a[2][0]", R"($["d e"])", "$.a", R"($["a"])", "$.b"}).shown(),
            "{}");
}

TEST(Without, NarrowsCounts) {
  for (const std::size_t count : {128, 16384}) {
    EXPECT_EQ(text_without("[[" + repeat("1,", count - 1) + "1],2]", {"$[0][5]"}).shown(),
              "[[" + repeat("1,", count - 2) + "1],2]");
  }
}

TEST(Without, NamesABadPathByItsIndex) {
  EXPECT_EQ(text_without("{}", {"$.a", "sig"}).shown(), "bad-path at 1");
  EXPECT_EQ(text_without("{}", {"$"}).shown(), "bad-path at 0");
}

TEST(Without, HidesNoFaultInWhatItRemoves) {
  EXPECT_EQ(text_without(R"({"order":{"to":1,"t\u006f":2}})", {"$.order"}).refusal.path,
            "$.order.to");
}

TEST(Without, TakesAPartAsADocument) {
  const Buffer bytes = *from_text(R"({"a":0,"item":{"id":1,"sig":2}})");
  EXPECT_EQ(*to_text(*without(*view(bytes)["item"], {"$.sig"})), R"({"id":1})");
}

}  // namespace
}  // namespace canon::test
