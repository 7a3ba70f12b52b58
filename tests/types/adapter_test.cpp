#include <set>

#include "types/typed.hpp"

namespace canon::test {
namespace {

// It has private members and no default constructor.
class Id {
 public:
  explicit Id(int number) : number_(number) {}
  [[nodiscard]] int number() const { return number_; }
  auto operator<=>(const Id&) const = default;

 private:
  int number_;
};

struct Ticket {
  std::string title = "untitled";
  Id id;
  std::optional<Id> parent;
  int retries = 3;
};
CANON_FIELDS(Ticket, retries, parent, id, title)

struct Point {
  int x, y;
};

// Writes `count` values.
struct Careless {
  int count;
};

struct Word : std::string {};
struct Row : std::vector<int> {};

}  // namespace
}  // namespace canon::test

template <>
struct canon::Adapter<canon::test::Id> {
  static std::string to(test::Id id) { return "#" + std::to_string(id.number()); }
  static Result<test::Id> from(std::string_view text) {
    if (!text.starts_with('#')) return Error{Status::unknown_name};
    return test::Id(std::stoi(std::string(text.substr(1))));
  }
};

template <>
struct canon::Adapter<canon::test::Point> {
  static void write(Writer& writer, test::Point point) {
    writer.begin_map().key("y").value(point.y).key("x").value(point.x).end_map();
  }
  static Result<test::Point> from(View value) {
    const Result<int> x = value["x"].and_then([](View part) { return decode<int>(part); });
    const Result<int> y = value["y"].and_then([](View part) { return decode<int>(part); });
    if (!x || !y) return x.error_or(y.error());
    return test::Point{*x, *y};
  }
};

template <>
struct canon::Adapter<canon::test::Careless> {
  static void write(Writer& writer, test::Careless careless) {
    for (int i = 0; i < careless.count; ++i) writer.value(i);
  }
};

template <>
struct canon::Adapter<canon::test::Word> : AsString {};
template <>
struct canon::Adapter<canon::test::Row> : AsContainer {};

namespace canon::test {
namespace {

TEST(Adapter, StandsInForATypeWithNoDefault) {
  EXPECT_EQ(text_of(Id(7)), R"("#7")");
  EXPECT_EQ(read<Id>(R"("#7")")->number(), 7);
  EXPECT_EQ(as<std::vector<Id>>(R"(["#1","2"])"), "unknown-name at $[1]");
  EXPECT_EQ(as<std::vector<Id>>(R"(["#1",2])"), "wrong-type at $[1]");
}

TEST(Adapter, WorksInsideEveryContainer) {
  using All = std::tuple<Id, std::set<Id>, std::array<Id, 2>, std::map<std::string, Id>,
                         std::map<Id, Id>, std::variant<Id, int>, std::unique_ptr<Id>>;
  EXPECT_EQ(as<All>(R"(["#1",["#2","#3"],["#4","#5"],{"k":"#6"},[["#7","#8"]],[0,"#9"],"#0"])"),
            "ok");
}

TEST(Adapter, WorksInsideAStruct) {
  EXPECT_EQ(as<Ticket>(R"({"id":"#1","parent":"#2","retries":0,"title":"t"})"), "ok");
  EXPECT_EQ(as<Ticket>(R"({"id":"#1","title":"t"})"), "not-found at $.retries");
  EXPECT_EQ(as<Ticket>(R"({"id":"#1","more":1,"retries":0,"title":"t"})"),
            "unknown-field at $.more");
  EXPECT_EQ(leniently<Ticket>(R"({"id":"#1","more":1,"title":"t"})"),
            R"({"id":"#1","retries":3,"title":"t"})");
  EXPECT_EQ(leniently<Ticket>(R"({"title":"t"})"), "not-found at $.id");
}

TEST(Adapter, CannotMakeDecodingLenient) {
  EXPECT_EQ(as<std::vector<Id>>(R"(["#1","#01"])"), "out-of-range at $[1]");
  EXPECT_EQ(leniently<Id>(R"("#01")"), R"("#1")");
  EXPECT_EQ(as<Point>(R"({"x":1,"y":2})"), "ok");
  EXPECT_EQ(as<Point>(R"({"x":1,"y":2,"z":3})"), "out-of-range at $");
}

TEST(Adapter, KeepsThePlaceOfAnErrorInsideItsValue) {
  EXPECT_EQ(as<std::vector<Point>>(R"([{"x":1,"y":"2"}])"), "wrong-type at $[0].y");
}

TEST(Adapter, MustWriteOneValue) {
  EXPECT_EQ(text_of(std::vector<Careless>{{1}, {1}}), "[0,0]");
  for (const int count : {0, 2})
    EXPECT_EQ(encode(std::vector<Careless>{{count}}).error().status, Status::misuse);
}

TEST(Adapter, MaySayThatATypeIsWhatItSeems) {
  EXPECT_EQ(text_of(std::map<Word, Row>{{Word{"k"}, Row{{1, 2}}}}), R"({"k":[1,2]})");
  EXPECT_EQ((as<std::pair<Row, std::vector<Row>>>("[[1],[[],[2]]]")), "ok");
}

}  // namespace
}  // namespace canon::test
