// read<T>, options, and std::format.
#include <canon/format.hpp>
#include <set>

#include "types/typed.hpp"

namespace canon::test {
namespace {

struct Limits {
  int low = 1;
  int high = 9;
};
CANON_FIELDS(Limits, low, high)

struct Config {
  std::string host = "localhost";
  double ratio = 0.5;
  std::optional<int> port = 80;
  std::optional<Value> extra;
  Limits limits{2, 8};
  std::vector<Limits> more;
};
CANON_FIELDS(Config, host, ratio, port, extra, limits, more)

TEST(Read, IgnoresUnknownFieldsAndKeepsDefaults) {
  EXPECT_EQ(leniently<Config>(R"({"a":[{}],"limits":{"high":3,"x":1},"ratio":10,"z":{"port":1}})"),
            R"({"host":"localhost","limits":{"high":3,"low":2},"more":[],"port":80,"ratio":10.0})");
  const Buffer bytes = *from_text(R"({"low":5,"other":1})");
  EXPECT_EQ(read<Limits>(bytes)->low, 5);
  EXPECT_EQ(read<Limits>(*view(bytes))->high, 9);
  EXPECT_EQ(decode<Limits>(bytes).error().status, Status::not_found);
}

TEST(Read, TakesNullForAnOptionalOnly) {
  const Config config = *read<Config>(R"({"port":null,"extra":null})");
  EXPECT_FALSE(config.port.has_value());
  EXPECT_TRUE(config.extra.has_value());
  EXPECT_EQ(leniently<Config>(R"({"host":null})"), "wrong-type at $.host");
}

TEST(Read, ChangesNoNumber) {
  EXPECT_EQ(leniently<double>("-9007199254740992"), "-9007199254740992.0");
  for (const char* text : {"9007199254740993", "9223372036854775807"})
    EXPECT_EQ(leniently<double>(text), "out-of-range at $");
  EXPECT_EQ(*read<float>("0.1"), 0.1F);
  for (const char* text : {"16777217", "0.123456789012", "1e39", "1e-46"})
    EXPECT_EQ(leniently<float>(text), "out-of-range at $") << text;
  EXPECT_EQ(leniently<int>("1.0"), "wrong-type at $");
  EXPECT_EQ(leniently<std::uint8_t>("256"), "out-of-range at $");
  EXPECT_EQ(leniently<bool>("1"), "wrong-type at $");
}

TEST(Read, TakesASetInAnyOrderButDropsNothing) {
  EXPECT_EQ(leniently<std::set<int>>("[2,1]"), "[1,2]");
  EXPECT_EQ(leniently<std::set<int>>("[2,1,2]"), "out-of-range at $[2]");
}

TEST(Read, GivesThePlaceInTheText) {
  const std::string text =
      "\xef\xbb\xbf {\"z\": [\"]\\\"\", {\"more\": h\"00\"}],\r\n"
      " \"m\\u006fre\" : [ {}, {\"low\": 1, \"high\": \"x\"}]}";
  EXPECT_EQ(read<Config>(text).error(), (Error{Status::wrong_type, text.find("\"x\"")}));
  const Explanation why = explain_read<Config>(text);
  EXPECT_EQ(why.path, "$.more[1].high");
  EXPECT_EQ(std::pair(why.line, why.column), std::pair(2UZ, 41UZ));
  EXPECT_EQ(explain(why.error, text).message(), why.message());
  EXPECT_EQ(read<int>(" true").error(), (Error{Status::wrong_type, 1}));
  EXPECT_EQ(leniently<Config>(R"({"more":[1,]})"), "text-syntax at $.more");
}

TEST(Read, BringsAStructBackFromItsText) {
  const Config config{"é\n", 3, 8080, Value::array({1, nullptr}), {-1, 1}, {{3, 4}}};
  EXPECT_EQ(*hash_value(*read<Config>(text_of(config))), *hash_value(config));
  EXPECT_EQ(*hash_value(*read<Config>(*jcs(*encode(config)))), *hash_value(config));
}

TEST(Read, TakesHexDigitsForADigest) {
  const std::string digits = '"' + std::string(32, 'a') + '"';
  EXPECT_EQ(leniently<Fingerprint>(digits), "h" + digits);
  EXPECT_EQ(leniently<Digest>(digits), "out-of-range at $");
  EXPECT_EQ(as<Fingerprint>(digits), "wrong-type at $");
}

TEST(Read, TakesNumbersByTheRulesOfAForm) {
  // JavaScript writes 1e20 so.
  const std::string_view text = "100000000000000000000";
  EXPECT_EQ(read<double>(text).error().status, Status::text_int_range);
  EXPECT_EQ(*read<double>(text, {.form = Form::jcs}), 1e20);
  EXPECT_EQ(read<double>("0.12345678901234567890", {.floats = Floats::exact}).error().status,
            Status::text_inexact_float);
}

struct Event {
  std::string signature;
  double weight;
  std::vector<std::int64_t> ids;
};
CANON_FIELDS(Event, signature, weight, ids)

TEST(Options, ApplyToStructsAndValues) {
  const Event event{"s", 2, {1, 2}};
  const Value tree = *decode(*encode(event));
  const Options signed_part{.form = Form::jcs, .without = "$.signature"};
  const std::string_view text = R"({"ids":[1,2],"weight":2})";
  EXPECT_EQ(*encode_text(event), R"({"ids":[1,2],"signature":"s","weight":2.0})");
  EXPECT_EQ(*encode_text(event, signed_part), text);
  EXPECT_EQ(*encode_text(tree, signed_part), text);
  EXPECT_EQ(*hash_value(event, signed_part), Hasher().add(text).digest());
  EXPECT_EQ(*hash_value(tree, {.without = {"$.ids[*]", "$..weight"}}),
            *hash_text(R"({"ids":[],"signature":"s"})"));
  EXPECT_EQ(*encode(event, {.without = "$.*"}), (Buffer{8, 0}));
  EXPECT_EQ(*encode_text(event.ids, {.layout = Layout::pretty}), "[\n  1,\n  2\n]");
}

TEST(Options, NameWhatAFormRefuses) {
  const Event event{"s", 0.5, {1, 9007199254740993}};
  EXPECT_EQ(hash_value(event, {.form = Form::jcs}).error(), Error{Status::jcs_inexact_int});
  EXPECT_EQ(briefly(explain_encode(event, {.form = Form::jcs})), "jcs-inexact-int at $.ids[1]");
  EXPECT_EQ(briefly(explain_encode(event, {.form = Form::matrix, .without = "$.ids"})),
            "form-number at $.weight");
  EXPECT_EQ(briefly(explain_encode(std::tuple(Digest()), {.strict_json = true})),
            "json-bytes at $[0]");
  EXPECT_EQ(encode(event, {.without = {"$.a", "b"}}).error(), (Error{Status::bad_path, 1}));
}

TEST(Format, ShowsTheLibrarysTypes) {
  const Buffer bytes = *from_text(R"({"b":1,"a":2})");
  EXPECT_EQ(std::format("{:.8}|{:>15}", *hash(bytes), *view(bytes)), R"(e70e7c7b|  {"a":2,"b":1})");
  EXPECT_EQ(std::format("{:#}", Value::array({1})), "[\n  1\n]");
  EXPECT_EQ(std::format("{}", std::vector<Value>{1, "a"}), R"([1, "a"])");
  const Error error = view(bytes)["b"].as_string().error();
  EXPECT_EQ(std::format("{}", error.status), "wrong-type");
  EXPECT_EQ(std::format("{}", error), "wrong-type at byte 8: the value is of another type");
  EXPECT_EQ(std::format("{}", explain(error, bytes)),
            "wrong-type at byte 8: the value is of another type (at $.b)");
  EXPECT_THROW(static_cast<void>(std::format("{}", Value(-0.0))), Exception);
}

}  // namespace
}  // namespace canon::test
