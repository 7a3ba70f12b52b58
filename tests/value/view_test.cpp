// Reading bytes where they lie: views, paths, sequences, tokens and hashes.
#include <gtest/gtest.h>

#include <canon/convert.hpp>
#include <canon/explain.hpp>
#include <canon/visit.hpp>
#include <unordered_set>

#include "support/allocations.hpp"
#include "support/bytes.hpp"
#include "support/print.hpp"

namespace canon::test {
namespace {

using namespace std::string_view_literals;

template <class T>
concept CanView = requires(T&& bytes) { view(std::forward<T>(bytes)); };
static_assert(CanView<Buffer&> && !CanView<Buffer>, "a temporary must not lend its bytes");
static_assert(!std::is_default_constructible_v<View> && !std::is_constructible_v<View, Bytes>);
static_assert(std::is_trivially_copyable_v<View> && std::is_trivially_copyable_v<Error>);
static_assert(std::ranges::forward_range<Children<View>> &&
              std::ranges::forward_range<Children<Entry>>);

std::string shown(const Lookup& found) {
  return found ? *to_text(found->bytes()) : name(found.error().status);
}

class Viewing : public testing::Test {
 protected:
  const Exact bytes_{*from_text(R"({"":0, "a key":{"é\n\"":1}, "id":2, "id\u0000a":3,
      "list":[null, true, -7, 2.5, h"00ff", "x\u0000y", [[]], {}]})")};
  const View root_ = *view(bytes_.bytes());
  const View list_ = *root_["list"];
};

TEST_F(Viewing, GivesEachKindOnlyAsItself) {
  EXPECT_TRUE(list_[0]->is_null());
  EXPECT_TRUE(*list_[1].as_bool());
  EXPECT_EQ(*list_[2].as_int(), -7);
  EXPECT_EQ(*list_[3].as_float(), 2.5);
  EXPECT_EQ(to_hex(*list_[4].as_bytes()), "00ff");
  EXPECT_EQ(*list_[5].as_string(), "x\0y"sv);
  EXPECT_EQ(*list_[6].count(), 1U);
  EXPECT_EQ(*root_.count(), 5U);

  // The list has one value of each kind, in the order of Kind.
  int index = 0;
  for (const View item : *list_.items()) {
    const auto kind = static_cast<Kind>(index++);
    const auto only = [&](Kind wanted) {
      return kind == wanted ? Error{} : Error{Status::wrong_type, item.offset()};
    };
    EXPECT_EQ(item.kind(), kind);
    EXPECT_EQ(item.as_bool().error(), only(Kind::boolean));
    EXPECT_EQ(item.as_int().error(), only(Kind::integer));
    EXPECT_EQ(item.as_float().error(), only(Kind::floating));
    EXPECT_EQ(item.as_bytes().error(), only(Kind::bytes));
    EXPECT_EQ(item.as_string().error(), only(Kind::string));
    EXPECT_EQ(item.items().error(), only(Kind::array));
    EXPECT_EQ(item.entries().error(), only(Kind::map));
    EXPECT_EQ(bool(item.count()), kind >= Kind::array);
    EXPECT_EQ(item.bytes().data(), bytes_.bytes().data() + item.offset());
    EXPECT_TRUE(check(item.bytes()));
  }
  EXPECT_EQ(index, 8);
}

TEST_F(Viewing, FindsEveryEntryByItsKey) {
  std::string sizes;
  for (const auto [key, value] : *root_.entries()) {
    sizes += std::to_string(key.size());
    EXPECT_EQ(root_[key]->offset(), value.offset());
    EXPECT_TRUE(*root_[key] == value);
  }
  EXPECT_EQ(sizes, "05244");
  for (const std::string_view key : {"a"sv, "id\0"sv, "lis"sv, "z"sv}) {
    EXPECT_EQ(shown(root_[key]), "not-found");
  }
}

TEST_F(Viewing, HandsTheFirstErrorDownAChain) {
  const Error missing = root_["list"][8]["name"].at_path("$[0]").as_int().error();
  EXPECT_EQ(missing, (Error{Status::not_found, list_.offset()}));
  EXPECT_EQ(explain(missing, bytes_.bytes()).path, "$.list");
  EXPECT_EQ(explain(list_[6][0]["k"].error(), bytes_.bytes()).path, "$.list[6][0]");
  EXPECT_EQ(shown(root_[0]), "wrong-type");
  EXPECT_EQ(root_["none"].as_int().value_or(9), 9);
  EXPECT_THROW(static_cast<void>(*root_["none"]), Exception);
  EXPECT_THROW(static_cast<void>(*list_[7].entries()->begin()), Exception);
}

TEST_F(Viewing, FollowsPaths) {
  const std::pair<const char*, const char*> cases[] = {
      {"$.id", "2"},
      {R"($["id"])", "2"},
      {R"($[""])", "0"},
      {R"($["id\u0000a"])", "3"},
      {R"($["a key"]["\u00e9\n\""])", "1"},
      {"$.list[6][0]", "[]"},
      {"$.list[8]", "not-found"},
      {"$.list[9007199254740991]", "not-found"},
      {"$['list'][-2][-1]", "[]"},
      {"$.list[-9]", "not-found"},
      {"$['none','id']", "2"},
      {"$..none", "not-found"},
      {"$.i", "not-found"},
      {"$.id.x", "wrong-type"},
      {"$[0]", "wrong-type"},
  };
  for (const auto& [path, outcome] : cases) {
    EXPECT_EQ(shown(root_.at_path(Exact(path).text())), outcome) << path;
  }
  EXPECT_TRUE(*list_.at_path("$") == list_);
}

TEST_F(Viewing, RefusesAMalformedPathWhateverTheDocumentHolds) {
  const std::pair<const char*, std::size_t> cases[] = {
      {"", 0},      {"id", 0},    {"$.", 2},      {"$.1a", 2},        {"$.none.", 7},
      {"$.a b", 4}, {"$[01]", 2}, {"$[-0]", 2},   {"$[1", 3},         {"$[?@.a]", 2},
      {"$[\"a", 4}, {"$[]", 2},   {"$[\"\\x", 3}, {"$[\"\xff\"]", 3}, {R"($["\ud800"])", 3},
  };
  for (const auto& [path, offset] : cases) {
    EXPECT_EQ(root_.at_path(Exact(path).text()).error(), (Error{Status::bad_path, offset})) << path;
  }
}

TEST_F(Viewing, AllocatesNothing) {
  EXPECT_EQ(allocations_of([this] {
              for (const Entry entry : *view(bytes_.bytes()).entries()) hash(entry.value);
              static_cast<void>(root_.at_path(R"($["a key"]["\u00e9\n\""])").as_int());
              static_cast<void>(root_["none"][3].as_string());
              return visit_tokens(bytes_.bytes(), [](const Token&) { return true; });
            }),
            0U);
}

TEST(Sequence, IsReadOneValueAtATime) {
  const Exact all(from_hex("00  07 02 03 02 06 01 61  08 00  06 03 61"));
  Bytes rest = all.bytes();
  for (const char* text : {"null", R"([1,"a"])", "{}"}) {
    const Lookup front = view_front(rest);
    ASSERT_EQ(shown(front), text);
    rest = rest.subspan(front->bytes().size());
  }
  EXPECT_EQ(view_front(rest).error(), (Error{Status::length_too_large, 1}));
  EXPECT_EQ(view_front(Bytes()).error(), (Error{Status::unexpected_end, 0}));
}

TEST(Sequence, TellsAValueThatIsCutShortFromABadOne) {
  const Buffer whole = *from_text(R"({"a":[300,1.5,"é"],"é":h"00"})");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const Status status = view_front(Exact(Bytes(whole).first(size)).bytes()).error().status;
    EXPECT_TRUE(status == Status::unexpected_end || status == Status::length_too_large) << size;
  }
}

TEST(Tokens, ComeWithTheirOffsetsUntilTheVisitorStops) {
  const Buffer bytes = from_hex("08 01 01 61 07 02 02 00");
  std::string seen;
  EXPECT_TRUE(visit_tokens(bytes, [&](const Token& token) {
    seen += "vke"[int(token.role)] + std::to_string(token.offset) + "/" +
            std::to_string(token.count) + " ";
    return true;
  }));
  EXPECT_EQ(seen, "v0/1 k2/0 v4/2 v6/0 v7/0 e8/0 e8/0 ");
  EXPECT_EQ(
      visit_tokens(bytes, [](const Token& token) { return token.kind != Kind::array; }).error(),
      (Error{Status::stopped, 4}));
}

// The fingerprints are those of the xxHash library's XXH3_128bits.
TEST(Hashes, AreThoseOfTheBytes) {
  const Buffer small = *from_text(R"({"b":1,"a":2})");
  EXPECT_EQ(hash(*view(small)).hex(),
            "e70e7c7b89c3a8b38fe00713290413936c9f976266c102b35aa91556dcc5233a");
  EXPECT_EQ(fingerprint(*view(small)).hex(), "30019bd19e1ba7e9263614c7826c1a3e");
  EXPECT_EQ(fingerprint(*from_text('"' + repeat("x", 1000) + '"'))->hex(),
            "acd46dc203b5284131ff50f1ca60a615");
}

TEST(Hashes, LetEqualViewsMeetInATable) {
  const Buffer bytes = *from_text(R"([{"a":1,"b":2},1,{"b":2,"a":1},1.0,1])");
  const Children<View> items = *view(bytes).items();
  EXPECT_EQ(std::unordered_set<View>(items.begin(), items.end()).size(), 3U);
}

}  // namespace
}  // namespace canon::test
