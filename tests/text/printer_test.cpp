// Writing the normal and pretty forms (spec/text.md, N1 to N6).
#include <gtest/gtest.h>

#include "support/bytes.hpp"
#include "support/interfaces.hpp"

namespace canon::test {
namespace {

using namespace std::string_literals;

TEST(Printer, LaysFloatsOut) {
  const std::pair<const char*, const char*> cases[] = {
      {"0e0", "0.0"},
      {"1e-4", "0.0001"},
      {"0.00009999999999999999", "9.999999999999999e-5"},
      {"-0.00012345678901234567", "-0.00012345678901234567"},
      {"0.00000015", "1.5e-7"},
      {"1e15", "1000000000000000.0"},
      {"9999999999999998.0", "9999999999999998.0"},
      {"1E+16", "1e16"},
      {"12e15", "1.2e16"},
      {"1e23", "1e23"},
      {"4.9406564584124654e-324", "5e-324"},
      {"0.30000000000000004", "0.30000000000000004"},
      {"-123456789.125", "-123456789.125"},
      // Exact ties go away from zero.
      {"93.324859619140625", "93.32485961914063"},
      {"-93.324859619140625", "-93.32485961914063"},
  };
  for (const auto& [text, normal] : cases) EXPECT_EQ(formatted(text).shown(), normal);
}

TEST(Printer, WritesIntsOfEveryLength) {
  for (std::size_t size = 1; size <= 18; ++size) {
    const std::string text = "[" + repeat("9", size) + ",-1" + repeat("0", size) + ",1" +
                             repeat("0", size - 1) + "1," + "123456789012345678"s.substr(0, size) +
                             "]";
    EXPECT_EQ(formatted(text).shown(), text);
  }
}

TEST(Printer, EscapesOnlyWhatItMust) {
  EXPECT_EQ(decoded(unhex("06 0f 00 08 09 0a 0c 0d 1f 20 22 2f 5c 7f e2 80 a8")).shown(),
            R"("\u0000\u0008\t\n\u000c\r\u001f \"/\\)"
            "\x7f\u2028\"");
}

TEST(Printer, GrowsForTextManyTimesTheSizeOfItsBytes) {
  for (const std::size_t size : {40, 400, 40'000}) {
    const std::string controls = repeat("\\u0001", size);
    for (const std::string& text :
         {"{\"" + controls + "\":\"" + controls + "\"}", "h\"" + repeat("a5", size) + '"',
          "[" + repeat("false,", size) + "[]]",
          "[" + repeat("-1.2345678901234568e-300,", size) + "0]"}) {
      EXPECT_TRUE(formatted(text).output == text) << text.substr(0, 20) << " of " << size;
    }
  }
}

TEST(Printer, IndentsThePrettyForm) {
  EXPECT_EQ(formatted(R"({"b":h"00","a":[1,{},[],[""]]})", Layout::pretty).shown(), R"({
  "a": [
    1,
    {},
    [],
    [
      ""
    ]
  ],
  "b": h"00"
})");
  for (const char* text : {"1", "[]", "{}"})
    EXPECT_EQ(formatted(text, Layout::pretty).shown(), text);
}

TEST(Printer, IndentsToTheGreatestDepth) {
  std::string pretty;
  for (std::size_t depth = 0; depth < 512; ++depth) pretty += repeat("  ", depth) + "[\n";
  pretty += repeat("  ", 512) + "1";
  for (std::size_t depth = 512; depth-- > 0;) pretty += "\n" + repeat("  ", depth) + "]";
  EXPECT_TRUE(formatted(repeat("[", 512) + "1" + repeat("]", 512), Layout::pretty).output ==
              pretty);
}

}  // namespace
}  // namespace canon::test
