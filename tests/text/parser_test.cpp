// Reading text (spec/text.md, T1 to T11).
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cfenv>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "support/bytes.hpp"
#include "support/files.hpp"
#include "support/interfaces.hpp"

namespace canon::test {
namespace {

using namespace std::string_literals;
using Cases = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void expect_formatted(Cases cases) {
  for (const auto& [text, outcome] : cases) EXPECT_EQ(formatted(text).shown(), outcome) << text;
}

TEST(JsonTestSuite, GivesTheResultsOfTheFormat) {
  SKIP_WITHOUT_PUBLIC_DATA();
  const std::string folder = public_path("json-test-suite/test_parsing/");
  std::string exceptions;
  std::size_t files = 0;
  for (const std::string& file : list_folder(folder)) {
    SCOPED_TRACE(file);
    ++files;
    if (bool(formatted(read_file(folder + file))) != file.starts_with("y_"))
      exceptions += file + " ";
  }
  EXPECT_GT(files, 300U);
  EXPECT_EQ(exceptions,
            "i_number_double_huge_neg_exp.json i_number_real_underflow.json "
            "i_structure_500_nested_arrays.json i_structure_UTF-8_BOM_empty_object.json "
            "y_object_duplicated_key.json y_object_duplicated_key_and_value.json ");
}

TEST(Parser, KeepsIntsExactAndApartFromFloats) {
  expect_formatted({
      {"[7,7.0,7e0,-0]", "[7,7.0,7.0,0]"},
      {"[9007199254741001,9007199254741000]", "[9007199254741001,9007199254741000]"},
      {"[9223372036854775807,-9223372036854775808]", "[9223372036854775807,-9223372036854775808]"},
      {"[9223372036854775808]", "text-int-range at 1"},
      {"[-9223372036854775809]", "text-int-range at 1"},
      {"[18446744073709551617]", "text-int-range at 1"},
  });
  EXPECT_EQ(encoded("7").hex(), "030e");
  EXPECT_EQ(encoded("7e0").hex(), "04401c000000000000");
  EXPECT_NE(hash_text("[9007199254741001]")->hex(), hash_text("[9007199254741000]")->hex());
}

TEST(Parser, RefusesFloatsThatAreNoValues) {
  expect_formatted({
      {"[1,-0.0]", "text-negative-zero at 3"},
      {"[1,-3e-999]", "text-negative-zero at 3"},
      {"-2.4e-324", "text-negative-zero at 0"},
      {"[1,2e308]", "text-infinity at 3"},
      {"-1.7976931348623159e308", "text-infinity at 0"},
      {"1e99999999999999999999", "text-infinity at 0"},
      {"[1e-999,0e99999999999999999999,-2.5e-324]", "[0.0,0.0,-5e-324]"},
      {"1.7976931348623158e308", "1.7976931348623157e308"},
  });
}

TEST(Parser, RoundsByEveryDigit) {
  EXPECT_EQ(formatted("9007199254740993.0").shown(), "9007199254740992.0");
  EXPECT_EQ(formatted("9007199254740993." + repeat("0", 2000) + "1").shown(), "9007199254740994.0");
  EXPECT_EQ(formatted("0." + repeat("0", 2000) + "25e2001").shown(), "2.5");
  EXPECT_EQ(formatted("2.2250738585072012e-308").shown(), "2.2250738585072014e-308");
}

// A number far from the end of the text takes another path than one near it.
TEST(Parser, ReadsNumbersOfEveryShapeAsTheCLibraryDoes) {
  std::mt19937 random(1);
  const auto digits = [&random](std::size_t count) {
    std::string text;
    while (text.size() < count) text += static_cast<char>('0' + random() % 10);
    return text;
  };
  for (std::size_t whole = 0; whole <= 21; ++whole) {
    for (std::size_t places = 0; places <= 34; ++places) {
      for (const char* exponent : {"", "e7", "E+25", "e-290", "e-0012"}) {
        std::string text = whole == 0 ? "0" : (random() % 2 ? "-8" : "3") + digits(whole - 1);
        text += (places == 0 ? "" : "." + digits(places)) + exponent;
        for (const std::size_t spaces : {0, 64}) {
          const Result<Buffer> bytes = from_text(Exact(text + repeat(" ", spaces)).text());
          if (places > 0 || *exponent != '\0') {
            ASSERT_EQ(*view(*bytes).as_float(), std::strtod(text.c_str(), nullptr)) << text;
          } else if (whole < 20) {
            ASSERT_EQ(*view(*bytes).as_int(), std::stoll(text));
          } else {
            ASSERT_EQ(bytes.error().status, Status::text_int_range) << text;
          }
        }
      }
    }
  }
}

TEST(Parser, RoundsNearTiesAtEveryExponentAsTheCLibraryDoes) {
  std::mt19937_64 random(1);
  for (std::uint64_t exponent = 0; exponent < 0x7ff; ++exponent) {
    for (int round = 0; round < 12; ++round) {
      const std::uint64_t bits = exponent << 52 | random() >> 12;
      const long double below = std::bit_cast<double>(bits);
      const long double tie = (below + std::bit_cast<double>(bits + 1)) / 2;
      std::array<char, 32> text{};
      std::snprintf(text.data(), text.size(), "%.*Le", 16 + round % 3, tie);
      const Buffer bytes = *from_text(text.data());
      ASSERT_EQ(*view(bytes).as_float(), std::strtod(text.data(), nullptr)) << text.data();
    }
  }
}

TEST(Parser, RefusesMalformedNumbersWhereverTheyStand) {
  for (const char* number :
       {"-", "01", "-01", "1.", "1.e2", ".5", "+1", "1e", "1e+", "--1", "0x1", "1.5.2", "1e2.5",
        "1-2", "- 1", "-0.0", "1e999", "9223372036854775808"}) {
    const Outcome near = encoded("["s + number + "]");
    EXPECT_FALSE(near) << number;
    EXPECT_EQ(encoded("["s + number + "]" + repeat(" ", 64)).shown(), near.shown());
  }
}

TEST(Parser, ReadsEscapesAndBytes) {
  EXPECT_EQ(encoded(R"("\"\\\/\b\f\n\r\t")").hex(), "0608225c2f080c0a0d09");
  EXPECT_EQ(encoded(R"("\u007f\u0080\u07FF\u0800\uffff\ud800\udc00\uDBFF\uDFFF")").hex(),
            "06137fc280dfbfe0a080efbfbff0908080f48fbfbf");
  expect_formatted({
      {R"("x\ud9abz")", "text-surrogate at 2"},
      {R"("\udc00\ud800")", "text-surrogate at 1"},
      {R"("\ud800\u0041")", "text-surrogate at 1"},
      {R"("\ud800)", "text-surrogate at 1"},
      {"\"x\xed\xa6\xabz\"", "text-invalid-utf8 at 2"},
      {"\"\xc3\\u00a9\"", "text-invalid-utf8 at 1"},
      {R"("\x41")", "text-escape at 1"},
      {R"("\u00g0")", "text-escape at 1"},
      {R"([h"",h"00ff"])", R"([h"",h"00ff"])"},
      {R"(h"00FF")", "text-hex at 4"},
      {R"(h"0")", "text-hex at 3"},
      {R"(h "00")", "text-syntax at 0"},
      {R"({h"00":1})", "text-syntax at 1"},
  });
}

TEST(Parser, ScansStringsOfEveryLength) {
  for (std::size_t size = 0; size <= 132; ++size) {
    const std::string run = repeat("a", size);
    const std::string place = " at " + std::to_string(size + 1);
    for (const std::string& content : {run, run + "é", run + "\\n", "\\\"" + run, run + "\\\\z"}) {
      const std::string text = "{\"" + content + "\":\"" + content + "\"}";
      ASSERT_EQ(formatted(text).shown(), text);
    }
    ASSERT_EQ(encoded('"' + run).shown(), "text-unexpected-end" + place);
    ASSERT_EQ(encoded('"' + run + "\x1f\"").shown(), "text-control" + place);
    ASSERT_EQ(encoded('"' + run + "\xe2\x82\"").shown(), "text-invalid-utf8" + place);
  }
}

TEST(Parser, OrdersKeysByTheirUnescapedBytes) {
  expect_formatted({
      {R"({"\uff5e":1,"b":2,"\ud83d\udc0d":3,"aa":4})", R"({"aa":4,"b":2,"～":1,"🐍":3})"},
      {R"({"id\u0000b":2,"id":0,"id\u0000a":1})", R"({"id":0,"id\u0000a":1,"id\u0000b":2})"},
      {R"({"order":{"to":1,"t\u006f":2}})", "text-duplicate-key at 17"},
      // The leftmost fault wins, though a repeat shows only when its map is sorted.
      {R"({"a":1,"a":{"b":1,"b":2}})", "text-duplicate-key at 7"},
      {R"({"a":1,"a":[1,]})", "text-duplicate-key at 7"},
      {R"({"a":1,"a")", "text-duplicate-key at 7"},
      {R"({"a":[1,],"a":1})", "text-syntax at 8"},
  });
}

TEST(Parser, Opens512ContainersAndNoMore) {
  const std::string deepest = repeat("[{\"k\":", 256) + "1" + repeat("}]", 256);
  EXPECT_EQ(formatted(deepest).shown(), deepest);
  EXPECT_EQ(encoded(repeat("[", 512) + "{}" + repeat("]", 512)).shown(), "text-too-deep at 512");
  EXPECT_EQ(encoded(repeat("[", 250'000) + repeat("]", 250'000)).shown(), "text-too-deep at 512");
}

TEST(Parser, RefusesEveryProperPrefix) {
  const std::string text = R"({"a":[null,true,false,-1.5e+3,h"00ff"], "\ud83d\udc0d":"é\n"})";
  ASSERT_TRUE(encoded(text));
  for (std::size_t size = 0; size < text.size(); ++size)
    EXPECT_FALSE(encoded(text.substr(0, size)));
}

TEST(Parser, ReadsFilesAsPeopleSaveThem) {
  const std::string clean = R"({"a":[1,2]})";
  for (const std::string& gap : {"\n"s, "\r\n"s, "\r"s, "\r\n\n \t\r"s, "\n" + repeat(" \t", 40)}) {
    std::string text;
    for (const char* token : {"{", "\"a\"", ":", "[", "1", ",", "2", "]", "}"}) text += gap + token;
    EXPECT_EQ(formatted(text).shown(), clean);
    EXPECT_EQ(formatted("\ufeff" + text.append(gap)).shown(), clean);
  }
  expect_formatted({
      {"\ufeff\ufeff1", "text-syntax at 3"},
      {" \ufeff1", "text-syntax at 1"},
      {"\"\ufeff\"", "\"\ufeff\""},
      {"[1,\f2]", "text-syntax at 3"},
      {std::string_view("1\0", 2), "text-trailing at 1"},
  });
}

// The parser works through a long text a few kilobytes at a time.
TEST(Parser, ReadsEveryTokenAtEveryPlaceInALongText) {
  const std::string gap = "\n" + repeat(" ", 60);
  const std::string key = '"' + repeat("k", 58) + '"';
  const std::string record = "{" + gap + "\"a\"" + gap + ":" + gap + '"' + repeat("s", 110) + '"' +
                             gap + "," + key + ":" + gap +
                             R"([-1234567.890123e-12,false,"é\n",h"00"]})";
  const std::string bytes = encoded(record).output;
  for (const std::size_t boundary : {4096, 8192, 16384}) {
    for (std::size_t start = boundary - 2 * record.size(); start <= boundary; ++start) {
      const std::size_t zeros = start / 8;
      const std::string text =
          "[" + repeat("      0,", zeros) + repeat(" ", start % 8) + record + "," + record;
      ASSERT_TRUE(as_chars(*from_text(Exact(text + "]").text())) ==
                  "\7" + varint(zeros + 2) + repeat("\3\0"s, zeros) + repeat(bytes, 2))
          << start;
      ASSERT_EQ(from_text(Exact(text).text()).error().offset, text.size());
    }
  }
}

// The parser expects keys and indentation to repeat.
TEST(Parser, ReadsARecordTheSameWhateverCameBefore) {
  const std::string record =
      "{\n  \"id\": 1,\n  \"ie\" : {\"é\":[],\"" + repeat("k", 58) + "\":{}},\"if\":2\n}";
  const std::string before = "[" + repeat(record + ",", 3);
  const std::string three = repeat(encoded(record).output, 3);
  for (std::size_t place = 0; place < record.size(); ++place) {
    for (const char* piece : {"", "d", " ", "\"", "\\", "\x01", "\xc3", ":", ",", "  "}) {
      const std::string changed = std::string(record).replace(place, 1, piece) + "]";
      const Outcome alone = encoded("[" + repeat(" ", before.size() - 1) + changed);
      const Outcome after = encoded(before + changed);
      ASSERT_EQ(alone ? after.output : after.shown(),
                alone ? "\7\4" + three + alone.output.substr(2) : alone.shown())
          << changed;
    }
  }
}

TEST(Parser, ReadsMoreShapesThanItCanRemember) {
  std::mt19937 random(1);
  std::string text = "[";
  for (int i = 0; i < 5000; ++i) {
    const std::string number = std::to_string(random() % 1500);
    text.append("{\"a").append(number).append("\":{\"").append(number).append("\":1},\"b\":2},");
  }
  EXPECT_TRUE(formatted(text + "0]").output == text + "0]");
  EXPECT_EQ(encoded(text + R"({"a1":{"1":1},"b":2,"b":2}])").shown(),
            "text-duplicate-key at " + std::to_string(text.size() + 20));
}

// Keys that never repeat make the parser stop guessing, and it starts again after some 33,000 more.
// Both happen inside maps that were opened the other way.
TEST(Parser, ReadsOnWhereItStopsAndStartsGuessingKeys) {
  std::string text;
  std::string ending;
  for (int key = 100000; key < 140000; ++key) {
    const std::string name = '"' + std::to_string(key) + "\":";
    if (key % 100 == 0) {
      text += "{";
      ending += ",\"z\":{\"a\":1}}";
    }
    text += key % 100 == 99 ? name : name + "0,";
  }
  const std::string whole = text + "1" + ending;
  EXPECT_TRUE(formatted(whole).output == whole);
  for (const char* key : {"\"100550\"", "\"120050\"", "\"139950\""}) {
    const std::size_t place = whole.find(key);
    EXPECT_EQ(encoded(std::string(whole).replace(place + 5, 1, "4")).shown(),
              "text-duplicate-key at " + std::to_string(place));
    EXPECT_EQ(encoded(std::string(whole).replace(place + 8, 1, "=")).shown(),
              "text-syntax at " + std::to_string(place + 8));
  }
}

TEST(Parser, IgnoresTheRoundingMode) {
  const std::string text = "[0.1,-0.3,0.0,123456.789,1e-7,3e22,0.1234567890123456,5e-324]";
  const std::string long_winded = "0.3" + repeat("0", 30);
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    EXPECT_EQ(formatted(text).shown(), text);
    EXPECT_EQ(formatted("[0.1e00001,1e-00001," + long_winded + "]").shown(), "[1.0,0.1,0.3]");
    EXPECT_EQ(jcs_of_text("9007199254740993", Ints::rounded).shown(), "9007199254740992");
    std::fesetround(FE_TONEAREST);
  }
}

TEST(Parser, IgnoresTheLocale) {
  setenv("LOCPATH", CANON_LOCALES, 1);
  ASSERT_NE(std::setlocale(LC_NUMERIC, "de_DE"), nullptr);
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_EQ(encoded("[1234.5]").hex(), "07010440934a0000000000");
  EXPECT_EQ(formatted("[1234.5,1234.500000000000000000000001]").shown(), "[1234.5,1234.5]");
  EXPECT_EQ(jcs_of_text("[1234.5]").shown(), "[1234.5]");
  std::setlocale(LC_NUMERIC, "C");
}

TEST(JsonLines, GivesEachRecordWithoutItsMarkOrLineEnd) {
  const auto records = [](std::string_view text) {
    const Exact file(text);
    std::string_view rest = file.text();
    std::string all;
    while (const auto record = next_line(rest)) all.append(*record).append("|");
    return all;
  };
  EXPECT_EQ(records(""), "");
  EXPECT_EQ(records("\ufeff\n \t\r\n"), "");
  EXPECT_EQ(records("\ufeff1\r\n\n  \n[2]\n\ufeff3"), "1|[2]|3|");
  EXPECT_EQ(records("1\r2\r"), "1\r2|");
  EXPECT_EQ(records("\ufeff\ufeff1\n"), "\ufeff\ufeff1|");
}

}  // namespace
}  // namespace canon::test
