// Paths, against the JSONPath Compliance Test Suite, and what that leaves open.
#include <canon/canon.h>
#include <gtest/gtest.h>

#include <canon/context.hpp>
#include <canon/explain.hpp>

#include "support/bytes.hpp"
#include "support/files.hpp"
#include "support/print.hpp"

namespace canon::test {
namespace {

std::vector<View> select_in_c(Bytes document, const std::string& path) {
  const char* const text = path.c_str();
  canon_paths* paths = nullptr;
  canon_context* const context = canon_context_new();
  const canon_view* matches = nullptr;
  std::size_t count = 0;
  EXPECT_EQ(canon_paths_compile(&text, 1, &paths, nullptr), CANON_OK);
  EXPECT_EQ(
      canon_select(context, document.data(), document.size(), paths, &matches, &count, nullptr),
      CANON_OK);
  std::vector<View> found;
  for (const canon_view& match : std::span(matches, count))
    found.push_back(*view(document.subspan(match.offset, match.size)));
  canon_paths_free(paths);
  canon_context_free(context);
  return found;
}

TEST(Paths, PassTheComplianceSuite) {
  SKIP_WITHOUT_PUBLIC_DATA();
  const Buffer suite = *from_text(read_file(public_path("jsonpath/cts.json")));
  int cases = 0;
  for (const View item : *view(suite)["tests"].items()) {
    const std::string path(*item["selector"].as_string());
    SCOPED_TRACE(printable(path));
    if (path.contains('?')) continue;
    ++cases;
    ASSERT_EQ(check_path(Exact(path).text()).has_value(), !item["invalid_selector"]);
    if (item["invalid_selector"]) continue;
    const std::vector<View> found = *select(*item["document"], path);
    const auto is_found = [&](View result) { return std::ranges::equal(*result.items(), found); };
    EXPECT_TRUE(item["result"] ? is_found(*item["result"])
                               : std::ranges::any_of(*item["results"].items(), is_found));
    EXPECT_TRUE(select_in_c(item["document"]->bytes(), path) == found);
  }
  EXPECT_EQ(cases, 320);
}

std::string matches_of(std::string_view text, const Paths& paths) {
  const Buffer bytes = *from_text(text);
  std::string shown;
  for (const View match : *select(bytes, paths)) shown += *to_text(match.bytes()) + " ";
  return shown;
}

TEST(Paths, MatchInTurnAndInKeyOrder) {
  EXPECT_EQ(matches_of(R"({"b":1,"a":2})", {"$.b", "$.*", "$.b"}), "1 2 1 1 ");
  EXPECT_EQ(matches_of(R"({"a":{"id":1},"id":2})", "$..id"), "2 1 ");
  EXPECT_EQ(matches_of("[1]", {}), "");
}

TEST(Paths, GiveViewsThatKnowTheirPlace) {
  const Buffer bytes = *from_text(R"({"a":[0,{"b":"x"}]})");
  const View match = select(*view(bytes)["a"], "$[*].b")->at(0);
  EXPECT_EQ(explain(match.as_int().error(), bytes).path, "$.a[1].b");
}

TEST(Paths, CheckTheBytesThatTheyPassOver) {
  const Buffer bytes = from_hex("07 02 01 03 80 00");
  EXPECT_EQ(select(bytes, "$[0]").error(), (Error{Status::overlong_varint, 4}));
  EXPECT_EQ(without(bytes, "$[1]").error(), (Error{Status::overlong_varint, 4}));
}

TEST(Paths, SayWhatToWrite) {
  const std::pair<const char*, const char*> cases[] = {
      {"$.x-sig", R"($["x-sig"])"}, {"$[?@.a]", "filter"}, {"a.b", "$.a.b"}};
  for (const auto& [path, advice] : cases) {
    const std::string cause = explain(check_path(path).error(), path).cause;
    EXPECT_TRUE(cause.contains(advice)) << cause;
  }
  EXPECT_EQ(Paths({"$.a", "b"}).error(), (Error{Status::bad_path, 1}));
  EXPECT_EQ(hash_text("{}", {.without = {"$.a", "$"}}).error(), (Error{Status::bad_path, 1}));
}

TEST(Paths, ComeInTensOfThousands) {
  std::vector<std::string> paths;
  for (int i = 0; i < 80'000; i += 2) paths.push_back("$[" + std::to_string(i) + "].a");
  const Buffer bytes = *from_text("[" + repeat(R"({"a":1},{"a":2},)", 40'000) + "0]");
  EXPECT_TRUE(*to_text(*without(bytes, paths)) == "[" + repeat(R"({},{"a":2},)", 40'000) + "0]");
}

TEST(Paths, ThatMatchWithoutEndAreRefused) {
  const Buffer bytes = *from_text(repeat("[", 512) + repeat("]", 512));
  const std::string path = "$" + repeat("..*", 8);
  EXPECT_EQ(select(bytes, path).error().status, Status::too_many_matches);
  EXPECT_EQ(*to_text(*without(bytes, path)), repeat("[", 8) + repeat("]", 8));
}

TEST(Paths, AreWrittenSoThatTheyReadBack) {
  std::string path = "$";
  for (const char* key : {"name", "any key", "", "\n\"'"}) append_step(path, key);
  EXPECT_EQ(path, R"($.name["any key"][""]["\n\"'"])");
  EXPECT_TRUE(is_singular(path));
  EXPECT_FALSE(is_singular("$.a[*]") || is_singular("$..a") || is_singular("$[1,2]") ||
               is_singular("$."));
}

}  // namespace
}  // namespace canon::test
