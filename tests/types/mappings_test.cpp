// The mappings of docs/types.md that codec_test.cpp leaves out. Expected values follow that page.
#include <chrono>
#include <filesystem>
#include <flat_map>
#include <flat_set>

#include "types/typed.hpp"

namespace canon::test {
namespace {

using namespace std::chrono;

enum class Suit { clubs, hearts = 7, unlisted };
CANON_ENUM(Suit, clubs, hearts)

enum Level { low, high };
constexpr auto canon_names(const Level*) { return std::array{Name{"LOW", low}, Name{"", high}}; }

struct Link {
  int n = 0;
  std::shared_ptr<Link> next;
};
CANON_FIELDS(Link, n, next)

struct Patch {
  std::optional<std::optional<int>> age;
  char id[4] = {};
};
CANON_FIELDS(Patch, age, id)

struct Shape {
  virtual ~Shape() = default;
  Shape() = default;
  Shape(const Shape&) = default;
  Shape& operator=(const Shape&) = default;
  int sides = 0;
};
CANON_FIELDS(Shape, sides)
struct Circle : Shape {
  int radius = 0;
};

struct Cached {
  int n = 0;
  int square = -1;
  int cube = -1;
};
CANON_FIELDS(Cached, CANON_SKIP(square), n, CANON_SKIP(cube))

struct Partial {
  int kept, lost;
};
CANON_FIELDS(Partial, kept, CANON_SKIP_UNLISTED)

struct Grid : Partial {
  bool cells[2];
  std::optional<std::string> title;
};
CANON_FIELDS(Grid, kept, lost, cells, title)

class Account {
 public:
  explicit Account(int cents = 0) : cents_(cents) {}

 private:
  int cents_;
  bool frozen_ = false;
  CANON_FRIEND_FIELDS(Account, cents_, frozen_)
};

TEST(Variant, HasItsAlternativeInTheBytes) {
  using Twins = std::variant<std::monostate, int, int, std::string>;
  EXPECT_EQ(text_of(Twins()), "[0,null]");
  EXPECT_EQ(text_of(Twins(std::in_place_index<1>, 5)), "[1,5]");
  EXPECT_EQ(text_of(Twins(std::in_place_index<2>, 5)), "[2,5]");
  EXPECT_EQ(as<Twins>("[2,5]"), "ok");
  EXPECT_EQ(as<Twins>("[3,5]"), "wrong-type at $[1]");
  EXPECT_EQ(as<Twins>("[4,5]"), "unknown-name at $[0]");
  EXPECT_EQ(as<Twins>("[-1,5]"), "unknown-name at $[0]");
  EXPECT_EQ(as<Twins>("[1]"), "out-of-range at $");
}

TEST(Pointer, IsWhatItPointsTo) {
  EXPECT_EQ(text_of(Link{1, std::make_shared<Link>(2)}), R"({"n":1,"next":{"n":2}})");
  EXPECT_EQ(as<Link>(R"({"n":1,"next":{"n":2}})"), "ok");
  EXPECT_EQ(as<Link>(R"({"n":1,"next":null})"), "wrong-type at $.next");
  EXPECT_EQ(as<std::vector<std::unique_ptr<const int>>>("[1,null]"), "ok");
}

TEST(Pointer, InACycleIsTooDeep) {
  const auto link = std::make_shared<Link>();
  link->next = link;
  EXPECT_EQ(encode(link).error().status, Status::too_deep);
  link->next.reset();
}

TEST(Pointer, ToABaseDropsNoMembers) {
  std::vector<std::unique_ptr<Shape>> shapes;
  shapes.push_back(std::make_unique<Shape>());
  EXPECT_EQ(text_of(shapes), R"([{"sides":0}])");
  shapes.push_back(std::make_unique<Circle>());
  EXPECT_EQ(text_of(shapes), "ambiguous at $[1]");
}

TEST(Optional, RefusesContentThatIsNull) {
  using Twice = std::optional<std::optional<int>>;
  const Twice holds_none(std::in_place);
  EXPECT_EQ(text_of(std::vector<Twice>{std::nullopt, 1}), "[null,1]");
  EXPECT_EQ(text_of(std::vector<Twice>{std::nullopt, holds_none}), "ambiguous at $[1]");
  EXPECT_EQ(text_of(std::map<std::string, Twice>{{"k", holds_none}}), "ambiguous at $.k");
  EXPECT_EQ(text_of(std::optional(Value())), "ambiguous at $");
  EXPECT_EQ(text_of(std::make_unique<std::nullptr_t>()), "ambiguous at $");
  // A field can also be absent, and so has room for both.
  EXPECT_EQ(text_of(Patch{holds_none}), R"({"age":null,"id":""})");
  EXPECT_EQ(as<Patch>(R"({"age":null,"id":""})"), "ok");
}

TEST(CharArray, HidesNothingAfterItsNul) {
  EXPECT_EQ(text_of(Patch{{}, {'a', 0, 'c'}}), "ambiguous at $.id");
  EXPECT_EQ(as<Patch>(R"({"id":"abcd"})"), "ok");
  EXPECT_EQ(as<Patch>(R"({"id":"abcde"})"), "out-of-range at $.id");
  EXPECT_EQ(as<Patch>(R"({"id":"a\u0000"})"), "out-of-range at $.id");
}

TEST(Enum, ByNameRefusesOtherValues) {
  EXPECT_EQ(text_of(std::tuple(Suit::hearts, low, high)), R"(["hearts","LOW",""])");
  EXPECT_EQ(text_of(std::vector{Suit::clubs, Suit::unlisted}), "unknown-name at $[1]");
  EXPECT_EQ(as<std::vector<Level>>(R"(["LOW",""])"), "ok");
  EXPECT_EQ(as<std::vector<Suit>>(R"(["clubs","Hearts"])"), "unknown-name at $[1]");
  EXPECT_EQ(as<Suit>("7"), "wrong-type at $");
}

TEST(Duration, IsSecondsAndNanosecondsInAnyUnit) {
  EXPECT_EQ(text_of(std::tuple(1h, 3600s, 3'600'000ms)), "[[3600,0],[3600,0],[3600,0]]");
  EXPECT_EQ(text_of(-1ms), "[-1,999000000]");
  EXPECT_EQ(text_of(nanoseconds::min()), "[-9223372037,145224192]");
  EXPECT_EQ(text_of(hours::max()), "out-of-range at $");
  EXPECT_EQ(as<nanoseconds>("[-9223372037,145224192]"), "ok");
  EXPECT_EQ(as<seconds>("[9223372036854775807,0]"), "ok");
  for (const char* text : {"[0,1]", "[0,1000000000]", "[1,-1000000]", "[9223372036854775807,0]"})
    EXPECT_EQ(as<milliseconds>(text), "out-of-range at $") << text;
}

TEST(Duration, OfOtherTicksNamesItsUnit) {
  using Frames = duration<int, std::ratio<1, 60>>;
  EXPECT_EQ(text_of(Frames(3)), "[3,1,60]");
  EXPECT_EQ(text_of(duration<double, std::milli>(1.5)), "[1.5,1,1000]");
  EXPECT_EQ(as<Frames>("[3,1,60]"), "ok");
  EXPECT_EQ(as<Frames>("[3,1,30]"), "out-of-range at $");
}

TEST(TimePoint, IsTheTimeSinceItsEpoch) {
  EXPECT_EQ(text_of(sys_days(2026y / January / 1)), "[1767225600,0]");
  EXPECT_EQ(as<system_clock::time_point>("[1767225600,123456000]"), "ok");
  EXPECT_EQ(as<sys_days>("[1767225601,0]"), "out-of-range at $");
}

TEST(FilePath, IsAStringUnlessItIsNotUtf8) {
  using std::filesystem::path;
  EXPECT_EQ(text_of(std::pair(path("/tmp/é"), path("\xe9"))), R"(["/tmp/é",h"e9"])");
  EXPECT_EQ(as<std::vector<path>>(R"(["a//b/",h"e9",""])"), "ok");
  EXPECT_EQ(as<path>(R"(h"61")"), "wrong-type at $");
}

TEST(Fields, LeaveOutOnlyWhatIsSaid) {
  EXPECT_EQ(text_of(Cached{2, 4, 8}), R"({"n":2})");
  EXPECT_EQ(read<Cached>(R"({"n":2,"square":4})")->square, -1);
  EXPECT_EQ(text_of(Partial{1, 2}), R"({"kept":1})");
  EXPECT_EQ(as<Grid>(R"({"cells":[true,false],"kept":1,"lost":2})"), "ok");
}

TEST(Fields, MayBePrivate) {
  EXPECT_EQ(text_of(Account(5)), R"({"cents_":5,"frozen_":false})");
  EXPECT_EQ(as<Account>(R"({"cents_":5,"frozen_":true})"), "ok");
}

TEST(FlatContainers, AreLikeTheOthers) {
  using Table = std::flat_map<std::string, std::flat_set<int>>;
  EXPECT_EQ(as<Table>(R"({"a":[1,2],"b":[]})"), "ok");
  EXPECT_EQ(as<Table>(R"({"a":[2,1]})"), "out-of-range at $.a[1]");
}

TEST(Temporary, DecodesToWhatOwnsItsContent) {
  EXPECT_EQ(*decode<std::string>(*from_text(R"("abc")")), "abc");
}

}  // namespace
}  // namespace canon::test
