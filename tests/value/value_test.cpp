// The owning tree, both as it is decoded and as it is built.
#include <gtest/gtest.h>

#include <canon/codec.hpp>
#include <canon/convert.hpp>

#include <malloc.h>
#include <map>
#include <random>

#include "support/allocations.hpp"
#include "support/bytes.hpp"
#include "support/print.hpp"

namespace canon::test {
namespace {

using namespace std::string_view_literals;

static_assert(!std::is_constructible_v<Value, char> && !std::is_constructible_v<Value, int*>);
static_assert(std::is_nothrow_move_constructible_v<Value>);

Value parsed(std::string_view text) { return *decode(*from_text(text)); }

// The text of the value, or why it has none.
std::string shown(const Value& value) {
  const Result<Buffer> bytes = encode(value);
  if (bytes) return *to_text(*bytes);
  return name(bytes.error().status) + (" at " + explain_encode(value).path);
}

template <class Job>
Status thrown_by(Job job) {
  try {
    job();
  } catch (const Exception& exception) {
    return exception.error().status;
  }
  return Status::ok;
}

constexpr std::string_view kSample =
    R"({"":{},"list":[null,true,-7,2.5,h"00ff","x\u0000y",[]],"é":""})";

Value built_sample() {
  return Value::map({{"é", ""},
                     {"list", Value::array({nullptr, true, -7, 2.5, Value::bytes(from_hex("00ff")),
                                            "x\0y"sv, Value::array()})},
                     {"", Value::map()}});
}

TEST(Value, ReadsTheSameBuiltOrDecoded) {
  for (const Value& value : {built_sample(), parsed(kSample)}) {
    EXPECT_EQ(shown(value), kSample);
    const Value& list = value["list"];
    EXPECT_TRUE(list[0].is_null() && *list[1].as_bool());
    EXPECT_EQ(*list[2].as_int(), -7);
    EXPECT_EQ(*list[3].as_float(), 2.5);
    EXPECT_EQ(to_hex(*list[4].as_bytes()), "00ff");
    EXPECT_EQ(*list[5].as_string(), "x\0y"sv);
    EXPECT_EQ(*value.count(), 3U);
    for (const Value& item : *list.items()) {
      EXPECT_EQ(item.as_bool().has_value() + bool(item.as_int()) + bool(item.as_float()) +
                    bool(item.as_bytes()) + bool(item.as_string()) + bool(item.items()) +
                    bool(item.entries()) + item.is_null(),
                1);
    }
    std::string keys;
    for (const auto [key, child] : *value.entries()) {
      keys.append(key).append("|");
      EXPECT_EQ(value.find(key), &child);
    }
    EXPECT_EQ(keys, "|list|é|");
    EXPECT_FALSE(value.find("l") || value.find("ü") || value.find(0) || list.find(7) ||
                 list.find(""));
    EXPECT_EQ(thrown_by([&] { value["none"]; }), Status::not_found);
    EXPECT_EQ(thrown_by([&] { list["key"]; }), Status::wrong_type);
  }
}

TEST(Value, EditsTheSameBuiltOrDecodedAndLeavesCopiesAlone) {
  for (const Value& original : {built_sample(), parsed(kSample)}) {
    Value value = original;
    value["new"]["deep"].push_back(1);
    value["list"][2] = "seven";
    value["list"].insert(0, 0.5);
    value["list"][7].push_back(value["new"]);
    EXPECT_TRUE(value["list"].erase(5) && value.erase("é"));
    EXPECT_FALSE(value["list"].erase(7) || value.erase("é") || value.erase(0));
    EXPECT_EQ(thrown_by([&] { value.push_back(1); }), Status::wrong_type);
    EXPECT_EQ(thrown_by([&] { value["list"]["key"]; }), Status::wrong_type);
    EXPECT_EQ(thrown_by([&] { value["list"][7]; }), Status::not_found);
    EXPECT_EQ(thrown_by([&] { value["list"].insert(8, 1); }), Status::not_found);
    EXPECT_EQ(shown(value),
              R"({"":{},"list":[0.5,null,true,"seven",2.5,"x\u0000y",[{"deep":[1]}]],)"
              R"("new":{"deep":[1]}})");
    EXPECT_EQ(shown(original), kSample);
  }
}

TEST(Value, IsUnchangedByARefusedEdit) {
  Value value;
  EXPECT_EQ(thrown_by([&] { value.insert(1, 1); }), Status::not_found);
  EXPECT_TRUE(value.is_null());
}

TEST(Value, CanBeGivenPartsOfItself) {
  for (Value value : {parsed(R"({"a":{"b":["c"]}})"),
                      Value::map({{"a", Value::map({{"b", Value::array({"c"})}})}})}) {
    value["self"] = value;
    EXPECT_EQ(shown(value), R"({"a":{"b":["c"]},"self":{"a":{"b":["c"]}}})");
    value = std::move(value["a"]);
    value = value["b"];
    value.push_back(value);
    EXPECT_EQ(shown(value), R"(["c",["c"]])");
  }
}

// With no string or container in them, nothing else would keep the decoded nodes alive.
TEST(Value, CanBeEditedWhileItIsIterated) {
  Value map = parsed(R"({"a":1,"b":2})");
  const Value* const found = map.find("b");
  map["c"] = 0;
  EXPECT_EQ(*found->as_int(), 2);

  map = parsed(R"({"a":1,"b":2})");
  for (const auto [key, value] : *map.entries()) map[key] = *value.as_int() * 10;
  EXPECT_EQ(shown(map), R"({"a":10,"b":20})");

  Value list = parsed("[1,2]");
  std::size_t index = 0;
  for (const Value& item : *list.items()) list[index++] = -*item.as_int();
  EXPECT_EQ(shown(list), "[-1,-2]");
}

TEST(Value, PartsOutliveTheTreeAndItsBytes) {
  const Value part = parsed(R"({"a":["kept"],"b":1})")["a"];
  EXPECT_EQ(shown(part), R"(["kept"])");
}

TEST(Value, IsEqualExactlyWhenItsBytesAre) {
  const char* const texts[] = {"null",  "false",      "true",       "0",         "1",
                               "0.0",   "1.0",        "\"\"",       "h\"\"",     "\"a\"",
                               "[]",    "{}",         "[1]",        "[[1]]",     "[[2]]",
                               "[1,1]", R"({"a":1})", R"({"b":1})", R"({"a":2})"};
  for (const char* a : texts) {
    for (const char* b : texts) EXPECT_EQ(parsed(a) == parsed(b), a == b) << a << " and " << b;
  }
  EXPECT_TRUE(built_sample() == parsed(kSample));
  EXPECT_FALSE(Value(UINT64_MAX) == Value(-1));
  const std::hash<Value> hasher;
  EXPECT_EQ(hasher(built_sample()), hasher(parsed(kSample)));
  EXPECT_NE(hasher(1), hasher(1.0));
}

TEST(Value, HoldsWhatEncodingRefuses) {
  EXPECT_EQ(shown(Value::array({0, std::numeric_limits<double>::quiet_NaN()})), "nan at $[1]");
  EXPECT_EQ(shown(Value::map({{"n", UINT64_MAX}})), "out-of-range at $.n");
  EXPECT_EQ(shown(Value::map({{"s", "\xed\xa6\xab"}})), "invalid-utf8 at $.s");
  EXPECT_EQ(shown(Value::map({{"\xff", 1}})), R"(invalid-utf8 at $["\xff"])");
  EXPECT_EQ(hash_value(Value(-0.0)).error().status, Status::negative_zero);
  EXPECT_EQ(Value(UINT64_MAX).as_int().error().status, Status::out_of_range);
  EXPECT_EQ(thrown_by([] { Value::map({{"a", 1}, {"a", 2}}); }), Status::duplicate_key);
}

TEST(Value, IsCopiedComparedAndDestroyedAtAnyDepth) {
  for (const std::size_t depth : {512, 513, 250'000}) {
    Value root;
    Value* inner = &root;
    for (std::size_t i = 0; i < depth; i += 2) {
      inner->push_back(nullptr);
      inner = &(*inner)[0]["k"];
    }
    Value copy = root;
    EXPECT_TRUE(copy == root);
    *inner = 1;
    EXPECT_FALSE(copy == root);
    EXPECT_EQ(encode(root).error().status, depth == 512 ? Status::ok : Status::too_deep);
    if (depth > 512) continue;
    EXPECT_TRUE(root == parsed(repeat("[{\"k\":", 256) + "1" + repeat("}]", 256)));
  }
}

TEST(Value, IsDecodedAndCopiedInFewAllocations) {
  const Buffer bytes =
      *from_text("[" + repeat(R"({"name":"a string","list":[1,[],null]},)", 20'000) + "0]");
  EXPECT_LT(allocations_of([&] { return decode(bytes); }), 10U);
  const Value tree = *decode(bytes);
  EXPECT_EQ(allocations_of([&] { return Value(tree); }), 0U);
}

std::size_t heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

TEST(Value, SmallPartsDoNotKeepALargeTreeAlive) {
  const Buffer bytes =
      *from_text(R"({"name":"ann","tags":[{"k":"v"}],"rest":")" + repeat("x", 1 << 20) + "\"}");
  const std::size_t before = heap_in_use();
  std::vector<Value> kept;
  for (const char* key : {"name", "tags"}) {
    const Value to_copy_from = *decode(bytes);
    kept.push_back(to_copy_from[key]);
    Value to_move_from = *decode(bytes);
    kept.push_back(std::move(to_move_from[key]));
    Value edited = *decode(bytes);
    edited.erase("rest");
    kept.push_back(edited);
  }
  EXPECT_LT(heap_in_use(), before + 100'000);
  EXPECT_EQ(*encode_text(kept), R"(["ann","ann",{"name":"ann","tags":[{"k":"v"}]},[{"k":"v"}],)"
                                R"([{"k":"v"}],{"name":"ann","tags":[{"k":"v"}]}])");
}

TEST(Value, MapsOfAnySizeAgreeWithStdMap) {
  std::mt19937 random(17);  // NOLINT(cert-msc32-c, cert-msc51-cpp): a failure must repeat
  for (const std::size_t keys : {3, 40, 60, 500}) {
    Value map = Value::map();
    std::map<std::string, int> model;
    for (int step = 0; step < 2000; ++step) {
      const std::size_t pick = random() % keys;
      const std::string key = std::string(pick % 70, static_cast<char>(pick % 3 * 50)) +
                              (pick < 70 ? "" : std::to_string(pick));
      ASSERT_EQ(map.find(key) != nullptr, model.contains(key));
      if (random() % 3 == 0 || step / 250 % 4 == 2) {
        ASSERT_EQ(map.erase(key), model.erase(key) == 1);
      } else {
        map[key] = model[key] = step;
      }
      if (step % 100 != 0) continue;
      ASSERT_EQ(*encode(map), *encode(model));
      map = step % 200 == 0 ? Value(map) : *decode(*encode(map));
    }
  }
}

TEST(Value, WritesStringsOfEveryLength) {
  std::vector<std::string> words;
  Value list = Value::array();
  for (std::string word; word.size() < 300; word += static_cast<char>('a' + word.size() % 26)) {
    words.push_back(word);
    list.push_back(word);
    ASSERT_EQ(encode(Value(word + "\xff")).error().status, Status::invalid_utf8);
    ASSERT_EQ(encode(Value::map({{word + "\xff", 1}})).error().status, Status::invalid_utf8);
  }
  EXPECT_EQ(*encode(list), *encode(words));
  EXPECT_EQ(*encode(*decode(*encode(list))), *encode(words));
}

TEST(Value, EntriesHaveAPostIncrement) {
  const Value map = Value::map({{"b", 1}, {"a", std::string("text")}});
  auto entry = map.entries()->begin();
  EXPECT_EQ(*(*entry++).value.as_string(), "text");
  EXPECT_EQ((*entry).key, "b");
}

}  // namespace
}  // namespace canon::test
