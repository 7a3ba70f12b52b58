// RFC 8785. Its numbers are tested at length by number_file.cpp.
#include <gtest/gtest.h>

#include "support/bytes.hpp"
#include "support/files.hpp"
#include "support/interfaces.hpp"

namespace canon::test {
namespace {

// For a text that is a Canon value too: its bytes must give the same.
std::string jcs_of_both(const std::string& text, Ints ints = Ints::exact) {
  std::string output = jcs_of_text(text, ints).shown();
  EXPECT_EQ(jcs_of_bytes(encoded(text).output, ints).shown(), output);
  return output;
}

TEST(Jcs, MatchesThePublishedPairs) {
  SKIP_WITHOUT_PUBLIC_DATA();
  const std::vector<std::string> files = list_folder(public_path("jcs/input"));
  EXPECT_EQ(files.size(), 6U);
  for (const std::string& file : files) {
    EXPECT_EQ(jcs_of_both(read_file(public_path("jcs/input/" + file))),
              read_file(public_path("jcs/output/" + file)));
  }
}

TEST(Jcs, OrdersKeysByUtf16) {
  EXPECT_EQ(jcs_of_both(R"({"\uff5e":1,"b":2,"\ud83d\udc0d":3,"aa":4})"),
            R"({"aa":4,"b":2,"🐍":3,"～":1})");
  for (const std::size_t size : {0, 15, 16, 31, 32, 200, 20'000}) {
    const std::string key = '"' + repeat("k", size);
    const std::string text = "[{\"a\":{" + key + "\xed\x9f\xbf\":0," + key +
                             "\U00010000\":\"\uffff\"," + key + "\U0010ffff\\n\":[1.5]," + key +
                             "\ue000\":null," + key + "\uffff\":true}},[" + repeat("0,", size) +
                             "0]]";
    EXPECT_TRUE(jcs_of_both(text) == text) << size;
  }
}

TEST(Jcs, SpellsNumbersAndStringsAsJavaScriptDoes) {
  EXPECT_EQ(jcs_of_both("[7.0,1e20,1e21,1e-6,1e-7,-1.5e300,93.324859619140625]"),
            "[7,100000000000000000000,1e+21,0.000001,1e-7,-1.5e+300,93.32485961914062]");
  EXPECT_EQ(jcs_of_text("[-0.0,-0,-3e-999]").shown(), "[0,0,0]");
  EXPECT_EQ(jcs_of_both(R"("\u0008\u000c\u000b\/\u007f")"), "\"\\b\\f\\u000b/\x7f\"");
}

TEST(Jcs, AcceptsAnIntOnlyIfItKeepsItsValue) {
  for (const char* text : {"9007199254740992", "-9007199254740992", "9007199254741000"}) {
    EXPECT_EQ(jcs_of_both(text), text);
  }
  EXPECT_EQ(jcs_of_text("300000000000000000000").shown(), "300000000000000000000");
  EXPECT_EQ(jcs_of_text("1" + repeat("0", 30)).shown(), "1e+30");

  // The last is a double, but is spelled as another integer.
  const std::pair<std::string, std::string> cases[] = {
      {"[9007199254741001]", "[9007199254741000]"},
      {"[-9007199254740993]", "[-9007199254740992]"},
      {"[9223372036854775807]", "[9223372036854776000]"},
      {"[-9223372036854775808]", "[-9223372036854776000]"},
  };
  for (const auto& [text, rounded] : cases) {
    EXPECT_EQ(jcs_of_text(text).shown(), "text-jcs-inexact-int at 1");
    EXPECT_EQ(jcs_of_text(text + repeat(" ", 64)).shown(), "text-jcs-inexact-int at 1");
    EXPECT_EQ(jcs_of_bytes(encoded(text).output).shown(), "jcs-inexact-int at 2");
    EXPECT_EQ(jcs_of_both(text, Ints::rounded), rounded);
  }
  for (const Outcome& outcome :
       {jcs_of_text(cases[0].first), jcs_of_bytes(encoded(cases[0].first).output)}) {
    EXPECT_EQ(outcome.refusal.hint, Hint::round_ints);
    EXPECT_EQ(outcome.refusal.path, "$[0]");
  }
}

TEST(Jcs, RefusesWhatItCannotExpress) {
  EXPECT_EQ(jcs_of_text(R"([h"00"])").shown(), "text-jcs-bytes at 1");
  EXPECT_EQ(jcs_of_bytes(unhex("07 01 05 00")).shown(), "jcs-bytes at 2");
  EXPECT_EQ(jcs_of_bytes(unhex("03 80 00")).shown(), "overlong-varint at 1");
  EXPECT_EQ(jcs_of_text("2e308").shown(), "text-infinity at 0");
  EXPECT_EQ(jcs_of_text("1" + repeat("0", 400), Ints::rounded).shown(), "text-infinity at 0");
  EXPECT_EQ(jcs_of_text(R"("x\ud9abz")").shown(), "text-surrogate at 2");
  EXPECT_EQ(jcs_of_text(repeat("[", 250'000)).shown(), "text-too-deep at 512");

  const Outcome repeated = jcs_of_text(R"({"order":{"to":1,"t\u006f":2}})");
  EXPECT_EQ(repeated.shown(), "text-duplicate-key at 17");
  EXPECT_EQ(repeated.refusal.path, "$.order.to");
}

}  // namespace
}  // namespace canon::test
