// Building documents from calls. Large and unsorted ones are in wire/emitter_test.cpp.
#include <gtest/gtest.h>

#include <canon/codec.hpp>
#include <canon/convert.hpp>

#include "support/allocations.hpp"
#include "support/bytes.hpp"
#include "support/print.hpp"

namespace canon::test {
namespace {

using Doubles = std::numeric_limits<double>;

// The text of the document, or the failure and its path.
std::string outcome(Writer& writer) {
  const Lookup document = writer.finish();
  EXPECT_EQ(writer.hash().error(), document.error());
  if (document) return *to_text(document->bytes());
  return name(document.error().status) + (" at " + writer.explain().path);
}

TEST(Writer, WritesEveryKind) {
  Writer writer;
  writer.begin_array().null().boolean(true).integer(-1).floating(1.0).bytes(from_hex("00ff"));
  writer.string("é").bytes({}).string({}).begin_map().key({}).value(false).end_map().end_array();
  EXPECT_EQ(
      to_hex(writer.finish()->bytes()),
      to_hex(from_hex("0709 00 02 0301 043ff0000000000000 050200ff 0602c3a9 0500 0600 08010001")));
  EXPECT_EQ(writer.hash()->hex(), sha256(as_chars(writer.finish()->bytes())));
}

TEST(Writer, TakesKeysInAnyOrder) {
  const Buffer wanted = *from_text(R"({"alt":3,"id":2,"zone":4})");
  for (const auto& keys : {std::array{"zone", "id", "alt"}, std::array{"alt", "zone", "id"}}) {
    Writer writer;
    writer.begin_map();
    for (const std::string_view key : keys) writer.key(key).value(key.size());
    EXPECT_EQ(to_hex(writer.end_map().finish()->bytes()), to_hex(wanted));
  }
}

TEST(Writer, RefusesWhatIsNoValueAndNamesItsPlace) {
  const auto inside = [](const auto& content) {
    Writer writer;
    writer.begin_map().key("z").null().key("a").begin_array().null().value(content);
    return outcome(writer.end_array().end_map());
  };
  EXPECT_EQ(inside(Doubles::quiet_NaN()), "nan at $.a[1]");
  EXPECT_EQ(inside(-Doubles::infinity()), "infinity at $.a[1]");
  EXPECT_EQ(inside(-0.0), "negative-zero at $.a[1]");
  EXPECT_EQ(inside("x\xed\xa6\xabz"), "invalid-utf8 at $.a[1]");
  EXPECT_EQ(inside(repeat("x", 100) + "\xc3"), "invalid-utf8 at $.a[1]");
  EXPECT_EQ(inside(std::uint64_t{1} << 63), "out-of-range at $.a[1]");
  EXPECT_EQ(inside(static_cast<const char*>(nullptr)), "bad-argument at $.a[1]");
  EXPECT_EQ(inside(Value::map({{"b", Value::array({1, -0.0})}})), "negative-zero at $.a[1].b[1]");
  EXPECT_EQ(inside(std::uint64_t{INT64_MAX}), R"({"a":[null,9223372036854775807],"z":null})");
}

TEST(Writer, RefusesBadAndRepeatedKeys) {
  EXPECT_EQ(outcome(Writer().begin_array().begin_map().key("\xff")), "invalid-utf8 at $[0]");
  Writer writer;
  writer.begin_map().key("order").begin_map().key("to").value(1).key("a").null().key("to").value(2);
  EXPECT_EQ(outcome(writer.end_map().end_map()), "duplicate-key at $.order.to");
  EXPECT_EQ(writer.explain().message(),
            "duplicate-key: the map has this key twice (at $.order.to)");
}

TEST(Writer, RefusesCallsThatMakeNoSingleValue) {
  // n is null, k a key, and the brackets are themselves.
  for (const std::string_view calls : {"", "nn", "k", "]", "}", "[", "{", "[}", "{]", "[k", "{n",
                                       "{[", "{k}", "{kk", "{kn", "[]]", "{}n"}) {
    Writer writer;
    for (const char call : calls) {
      if (call == 'n') writer.null();
      if (call == 'k') writer.key("k");
      if (call == '[') writer.begin_array();
      if (call == ']') writer.end_array();
      if (call == '{') writer.begin_map();
      if (call == '}') writer.end_map();
    }
    EXPECT_TRUE(outcome(writer).starts_with("misuse at $")) << calls;
  }
}

TEST(Writer, KeepsTheFirstFailureUntilItIsReset) {
  Writer writer;
  writer.begin_map().key("a").null().key("a").null().end_map();
  writer.floating(-0.0).string("\xff").end_array().value(Value(1)).fail(Status::stopped);
  EXPECT_EQ(outcome(writer), "duplicate-key at $.a");
  writer.reset();
  EXPECT_EQ(outcome(writer.begin_array().fail(Status::stopped)), "stopped at $[0]");
  writer.reset();
  EXPECT_EQ(outcome(writer.value(1)), "1");
}

TEST(Writer, CountsTheDepthOfWhatItIsGiven) {
  const Buffer bytes = *from_text(R"([1,{"a":[]}])");
  const auto status = [](std::size_t depth, const auto& content) {
    Writer writer;
    for (std::size_t i = 0; i < depth; ++i) writer.begin_array();
    writer.value(content);
    for (std::size_t i = 0; i < depth; ++i) writer.end_array();
    EXPECT_TRUE(!writer.finish() || check(writer.finish()->bytes()));
    return writer.status();
  };
  EXPECT_EQ(status(512, 1), Status::ok);
  EXPECT_EQ(status(513, 1), Status::too_deep);
  EXPECT_EQ(status(250'000, 1), Status::too_deep);
  EXPECT_EQ(status(509, *view(bytes)), Status::ok);
  EXPECT_EQ(status(510, *view(bytes)), Status::too_deep);
  EXPECT_EQ(status(512, *view(bytes)[1]["a"]), Status::too_deep);
  const Buffer smallest = *from_text("[[[]]]");
  EXPECT_EQ(status(509, *view(smallest)), Status::ok);
  EXPECT_EQ(status(510, *view(smallest)), Status::too_deep);
  EXPECT_EQ(status(509, *decode(bytes)), Status::ok);
  EXPECT_EQ(status(510, *decode(bytes)), Status::too_deep);
}

TEST(Writer, SortsAroundReadyValues) {
  const Buffer bytes = *from_text(R"({"part":[1,{"b":1,"a":2}]})");
  Writer writer;
  writer.begin_map().key("z").value(*view(bytes)["part"]).key("y").value(*decode(bytes)).end_map();
  EXPECT_EQ(outcome(writer), R"({"y":{"part":[1,{"a":2,"b":1}]},"z":[1,{"a":2,"b":1}]})");
}

TEST(Writer, AllocatesNothingOnceWarm) {
  const Value tree = Value::map({{"k", Value::array({1, "two"})}});
  for (const int items : {1, 3000}) {
    Writer writer;
    const auto write = [&] {
      writer.reset();
      writer.begin_map().key("z").begin_array();
      for (int i = 0; i < items; ++i)
        writer.begin_map().key("b").value(i).key("a").value(tree).end_map();
      static_cast<void>(writer.end_array().key("a").null().end_map().hash());
      return writer.finish();
    };
    EXPECT_TRUE(write());
    EXPECT_EQ(allocations_of(write), 0U);
  }
}

TEST(Writer, CanBeMovedHalfWay) {
  Writer first;
  first.begin_array().value(1);
  Writer second = std::move(first);
  EXPECT_EQ(outcome(second.value(2).end_array()), "[1,2]");
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_EQ(outcome(first.value(3)), "misuse at ");
  first.reset();
  EXPECT_EQ(outcome(first.value(3)), "3");
}

TEST(Writer, MoveAssignmentTakesOverAnUnfinishedDocument) {
  Writer first;
  first.begin_array().boolean(true);
  Writer second;
  second.end_map();
  second = std::move(first);
  EXPECT_EQ(hex(second.end_array().finish()->bytes()), "070102");
}

}  // namespace
}  // namespace canon::test
