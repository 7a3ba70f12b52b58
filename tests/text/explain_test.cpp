// Errors in words: the cause, the line and column, and the path.
#include <gtest/gtest.h>

#include "support/bytes.hpp"
#include "support/interfaces.hpp"

namespace canon::test {
namespace {

using namespace std::string_literals;

struct Case {
  std::string input;
  const char* word;   // that the cause must hold
  const char* place;  // line, column and path
};

void expect_explained(const Outcome& outcome, const Case& wanted) {
  SCOPED_TRACE(printable(wanted.input));
  const Explanation& why = outcome.refusal;
  EXPECT_FALSE(outcome);
  EXPECT_NE(why.cause.find(wanted.word), std::string::npos) << why.cause;
  EXPECT_EQ(std::to_string(why.line) + ":" + std::to_string(why.column) + " " + why.path,
            wanted.place);
}

TEST(Explain, HintsAtWhatAProgramMayAdvise) {
  EXPECT_EQ(encoded("1\n2\n").refusal.hint, Hint::json_lines);
  EXPECT_EQ(encoded("1\r2\r").refusal.hint, Hint::lone_cr);
  EXPECT_EQ(encoded("\7\1\1").refusal.hint, Hint::bytes_not_text);
  EXPECT_EQ(encoded("\x1f\x8b\x08").refusal.hint, Hint::compressed);
  EXPECT_EQ(encoded("[1,]").refusal.hint, Hint::none);
  EXPECT_EQ(decoded("[1]").refusal.hint, Hint::text_not_bytes);
}

TEST(Explain, NamesWhatIsWrongWithAFile) {
  const Case cases[] = {
      {"[1,2,]", "trailing comma", "1:6 $"},
      {"{\"a\":{\"b\":1,\n}}", "trailing comma", "2:1 $.a"},
      {"[1],", "trailing comma", "1:4 $"},
      {"// note\n1", "comment", "1:1 $"},
      {"[1, /* note */ 2]", "comment", "1:5 $[1]"},
      {"{\"a\":1 // note\n}", "comment", "1:8 $"},
      {"1 # note", "comment", "1:3 $"},
      {"{'a':1}", "quote", "1:2 $"},
      {"{a:1}", "quote", "1:2 $"},
      {"{é:1}", "quote", "1:2 $"},
      {"{\"a\":yes}", "quote", "1:6 $.a"},
      {"{“a”:1}", "quote", "1:2 $"},
      {"[‘a’]", "quote", "1:2 $[0]"},
      {"[«a»]", "quote", "1:2 $[0]"},
      {"{\"a”:1,\"b\":2}", "quote", "1:9 $"},
      {"{\"a\":\"b”}", "quote", "1:10 $.a"},
      {"{\"a\":\"b”\n}", "quote", "1:9 $.a"},
      {"{\"a\":NaN}", "NaN", "1:6 $.a"},
      {"[Infinity]", "Infinity", "1:2 $[0]"},
      {"[0,-Infinity]", "-Infinity", "1:5 $[1]"},
      {"[nan]", "finite", "1:2 $[0]"},
      {"[-inf]", "finite", "1:3 $[0]"},
      {"[None]", "None", "1:2 $[0]"},
      {"True", "True", "1:1 $"},
      {"[Null]", "write null", "1:2 $[0]"},
      {"```json\n{}\n```\n", "fence", "1:1 $"},
      {"Here it is:\n```\n{}\n```", "fence", "1:1 $"},
      {"{}\n```", "fence", "2:1 $"},
      {"\xff\xfe{\0}\0"s, "UTF-16", "1:1 $"},
      {"\xfe\xff\0{\0}"s, "UTF-16", "1:1 $"},
      {"{\0}\0"s, "UTF-16", "1:2 $"},
      {"\xff\xfe\0\0001\0\0\0"s, "UTF-32", "1:1 $"},
      {"{\"a\":\"caf\xe9\"}", "UTF-8", "1:10 $.a"},
      {"[\x93x\x94]", "UTF-8", "1:2 $[0]"},
      {"", "empty", "1:1 $"},
      {"\ufeff \r\n\t", "empty", "2:2 $"},
      {"{}\n{}\n", "JSON Lines", "2:1 $"},
      {"1\r\n2\r\n", "JSON Lines", "2:1 $"},
      {"\ufeff{}\n\ufeff{}\n", "byte-order mark", "2:1 $"},
      {"{}\r{}\r", "CR", "2:1 $"},
      {unhex("08 01 01 61 03 02"), "bytes", "1:1 $"},
      {unhex("00"), "bytes", "1:1 $"},
      {unhex("1f 8b 08"), "gzip", "1:1 $"},
  };
  for (const Case& one : cases) {
    expect_explained(encoded(one.input), one);
    expect_explained(jcs_of_text(one.input), one);
  }
}

TEST(Explain, NamesWhatIsWrongWithAValue) {
  const Case cases[] = {
      {R"({"order":{"to":1,"t\u006f":2}})", "duplicate key \"to\"", "1:18 $.order.to"},
      {R"({"a":[0,-0.0]})", "-0.0", "1:9 $.a[1]"},
      {R"({"a b":[2e308]})", "infinity", R"(1:9 $["a b"][0])"},
      {"[9223372036854775808]", "64", "1:2 $[0]"},
      {R"(["x\ud9abz"])", R"(surrogate escape \ud9ab)", "1:4 $[0]"},
      {R"({"p":"C:\Users"})", "backslash", "1:9 $.p"},
      {"[\"a\tb\"]", "U+0009", "1:4 $[0]"},
      {"[007]", "leading zero", "1:3 $[0]"},
      {"[1 2]", "expected ',' or ']'", "1:4 $"},
      {R"({"a" 1})", "expected ':'", "1:6 $"},
      {R"({"a":[1)", "closing ']'", "1:8 $.a"},
      {R"({"a":[tru)", "ends", "1:7 $.a[0]"},
      {R"({h"00":1})", "key", "1:2 $"},
      {"[1,\u00a02]", "no-break space", "1:4 $[1]"},
      // Columns count characters, and brackets in strings are no structure.
      {"\ufeff[\"é🐍\\\"[,\",?]", "expected a value", "1:11 $[1]"},
      {"[\r\n1,\r2,\n\n ?]", "expected a value", "5:2 $[2]"},
  };
  for (const Case& one : cases) expect_explained(encoded(one.input), one);
}

TEST(Explain, NamesWhatIsWrongWithBytes) {
  const Case cases[] = {
      {"", "empty", "0:0 $"},
      {"{\"a\":1}", "like text", "0:0 $"},
      {"\n[1]", "like text", "0:0 $"},
      {"\ufeff[1]", "like text", "0:0 $"},
      {"\xff\xfe[\0]\0"s, "text", "0:0 $"},
      {unhex("08 01 01 61 07 02 00 03 80 00"), "shortest", "0:0 $.a[1]"},
      {unhex("07 02 07 00 08 02 01 62 00 01 61 00"), "below", "0:0 $[1].a"},
      {unhex("08 02 01 61 00 01 ff 00"), "UTF-8", "0:0 $"},
      {unhex("07 01 00 00"), "after", "0:0 $"},
  };
  for (const Case& one : cases) expect_explained(decoded(one.input), one);
}

TEST(Explain, PutsTheMessageTogether) {
  EXPECT_EQ(encoded(R"({"items":[1,]})").refusal.message(),
            "text at byte 12: trailing comma before ']' (at $.items)");
  EXPECT_TRUE(
      decoded(unhex("03 80 00")).refusal.message().starts_with("overlong-varint at byte 1: "));
  EXPECT_EQ(explain({Status::out_of_memory}, "").message(), "out-of-memory: out of memory");
  EXPECT_TRUE(
      explain(check_path("$.a.").error(), "$.a.").message().starts_with("bad-path at byte 4"));
}

TEST(Explain, KeepsMessagesShortAndSafeToShow) {
  const auto repeating = [](const std::string& key) {
    return encoded("{\"" + key + "\":1,\"" + key + "\":2}").refusal.message();
  };
  const std::string hostile = repeating(R"(\u001b[2J\n\u007f\u009b\u202e)");
  EXPECT_NE(hostile.find(R"(\u001b[2J\n\u007f\u009b\u202e)"), std::string::npos) << hostile;
  for (const std::string& message :
       {hostile, repeating("x" + repeat("🐍", 5000)), encoded(repeat("w", 5000)).refusal.message(),
        encoded(repeat("[", 600)).refusal.message()}) {
    EXPECT_LT(message.size(), 300U);
    EXPECT_EQ(printable(message), message);
  }
  EXPECT_EQ(printable("é\t\0\xff\xe2\x82"s), R"(é\t\u0000\xff\xe2\x82)");
  EXPECT_EQ(printable(unhex("e2808f d89c e281a6")), R"(\u200f\u061c\u2066)");
}

TEST(Explain, SurvivesAnErrorThatIsNotTheInputs) {
  for (const std::string& input :
       {""s, R"(]}:,"\)"s, R"({"a":[-1,"\u12"]}x)"s, unhex("0802000000")}) {
    const Exact exact(input);
    for (std::int32_t status = -1; status < 80; ++status) {
      for (std::size_t offset = 0; offset < input.size() + 2; ++offset) {
        ASSERT_NE(explain({static_cast<Status>(status), offset}, exact.bytes()).cause, "");
      }
    }
  }
}

}  // namespace
}  // namespace canon::test
