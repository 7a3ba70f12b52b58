// Structs and standard containers.
#include <forward_list>
#include <list>
#include <set>
#include <unordered_map>

#ifdef __SSE__
#include <pmmintrin.h>
#endif

#include "support/allocations.hpp"
#include "support/bytes.hpp"
#include "types/typed.hpp"

namespace canon::test {
namespace {

struct Place {
  std::string zone;
  std::uint8_t id;
  double alt;
};
CANON_FIELDS(Place, zone, id, alt)

struct Reordered {
  double height;
  std::string_view area;
  int number;
};
constexpr auto canon_fields(const Reordered*) {
  return std::tuple{Field{"alt", &Reordered::height}, Field{"zone", &Reordered::area},
                    Field{"id", &Reordered::number}};
}

struct Trip {
  std::vector<Place> stops;
  std::optional<bool> done;
};
CANON_FIELDS(Trip, stops, done)

struct Tree {
  std::vector<Tree> kids;
};
CANON_FIELDS(Tree, kids)

struct Named : Place {
  std::string name;
};
CANON_FIELDS(Named, zone, id, alt, name)

struct Unlisted : Place {
  std::string name;
};
static_assert(!detail::HasFields<Unlisted>, "it would be encoded without its name");

template <class T>
struct Box {
  T content;
};
template <class T>
constexpr auto canon_fields(const Box<T>*) {
  return std::tuple{Field{"in", &Box<T>::content}};
}

struct Awkward {
  int accented, too_long, longest, empty;
};
constexpr auto canon_fields(const Awkward*) {
  return std::tuple{
      Field{"é", &Awkward::accented}, Field{"a key of exactly thirty-two byte", &Awkward::too_long},
      Field{"a key that has thirty-one bytes", &Awkward::longest}, Field{"", &Awkward::empty}};
}

// Each item lasts only until the next.
struct Spelled {
  struct Iterator {
    using value_type = std::string;
    using difference_type = std::ptrdiff_t;
    std::string word = repeat("a", 40);

    const std::string& operator*() const { return word; }
    Iterator& operator++() {
      word.assign(word.size(), static_cast<char>(word[0] + 1));
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t) const { return word[0] == 'c'; }
  };
  [[nodiscard]] Iterator begin() const { return {}; }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }
};

struct Encodings {
  struct Iterator {
    using value_type = Buffer;
    using difference_type = std::ptrdiff_t;
    int number = 0;
    Buffer operator*() const { return *encode(number); }
    Iterator& operator++() { return ++number, *this; }
    Iterator operator++(int) { return {number++}; }
    bool operator==(const Iterator&) const = default;
  };
  static Iterator begin() { return {1}; }
  static Iterator end() { return {3}; }
};

}  // namespace
}  // namespace canon::test

template <>
struct canon::Adapter<canon::test::Spelled> : AsContainer {};
template <>
struct canon::Adapter<canon::test::Encodings> : AsContainer {};

namespace canon::test {
namespace {

struct Settings {
  struct Retry {
    int times = 3;
  };
  struct Wait {
    explicit Wait(int at_first = 1) : seconds(at_first) {}
    int seconds;
  };
  std::optional<Retry> retry;
  Wait wait;
};
CANON_FIELDS(Settings::Retry, times)
CANON_FIELDS(Settings::Wait, seconds)
CANON_FIELDS(Settings, retry, wait)

enum class Colour : std::uint8_t { red, green };
enum class Letter : char { b = 'B', last = '\xff' };

TEST(Codec, GivesStructsTheBytesOfTheirMaps) {
  const std::string text = R"({"alt":1.5,"id":7,"zone":"é"})";
  EXPECT_EQ(text_of(Place{"é", 7, 1.5}), text);
  EXPECT_EQ(text_of(Reordered{1.5, "é", 7}), text);
  EXPECT_EQ(hash_value(Place{"é", 7, 1.5})->hex(), hash_text(text)->hex());

  const Buffer bytes = *from_text(R"({"done":false,"stops":[)" + text + "]}");
  const Trip trip = *decode<Trip>(bytes);
  EXPECT_TRUE(trip.done == false && trip.stops.size() == 1);
  EXPECT_TRUE(trip.stops[0].zone == "é" && trip.stops[0].id == 7 && trip.stops[0].alt == 1.5);
  EXPECT_EQ(decode<Reordered>(*view(bytes)["stops"][0])->area, "é");
  EXPECT_EQ(text_of(Trip{}), R"({"stops":[]})");
}

TEST(Codec, TakesDerivedStructsAndTemplates) {
  EXPECT_EQ(text_of(Box<Named>{{{"z", 7, 1.5}, "n"}}),
            R"({"in":{"alt":1.5,"id":7,"name":"n","zone":"z"}})");
}

TEST(Codec, TakesNestedStructsWithDefaults) {
  EXPECT_EQ(as<Settings>(R"({"retry":{"times":1},"wait":{"seconds":2}})"), "ok");
  EXPECT_EQ(as<std::optional<Settings::Retry>>(R"({"times":1})"), "ok");
}

TEST(Codec, RefusesAMapThatIsNotTheStruct) {
  EXPECT_EQ(as<Trip>(R"({"stops":[]})"), "ok");
  EXPECT_EQ(as<Trip>("[]"), "wrong-type at $");
  EXPECT_EQ(as<Trip>(R"({"done":true})"), "not-found at $.stops");
  EXPECT_EQ(as<Trip>(R"({"done":null,"stops":[]})"), "wrong-type at $.done");
  EXPECT_EQ(as<Trip>(R"({"a":1,"stops":[]})"), "unknown-field at $.a");
  EXPECT_EQ(as<Trip>(R"({"stops":[],"z":1})"), "unknown-field at $.z");
  EXPECT_EQ(as<Trip>(R"({"stops":[{"alt":0.0,"zone":""}]})"), "not-found at $.stops[0].id");
  EXPECT_EQ(as<Trip>(R"({"stops":[{"alt":0.0,"id":256,"zone":""}]})"),
            "out-of-range at $.stops[0].id");
  EXPECT_EQ(decode<Trip>(from_hex("03 80 00")).error(), (Error{Status::overlong_varint, 1}));
}

TEST(Codec, NamesThePlaceOfWhatItCannotEncode) {
  const Trip trip{{{"a", 1, 0.0}, {"b", 2, -0.0}}, true};
  EXPECT_EQ(encode(trip).error().status, Status::negative_zero);
  EXPECT_EQ(hash_value(trip).error().status, Status::negative_zero);
  EXPECT_EQ(explain_encode(trip).path, "$.stops[1].alt");
}

template <class T>
constexpr bool kIsCounted = detail::CodecOf<T>::template is_counted<detail::kMostCountedLevels>();
static_assert(kIsCounted<Trip> && kIsCounted<std::map<std::string, Awkward>>);
static_assert(!kIsCounted<Tree> && !kIsCounted<Box<Value>> && !kIsCounted<Spelled> &&
              !kIsCounted<std::map<std::string, int, std::greater<>>> &&
              !kIsCounted<std::multimap<std::string, int>>);

TEST(Codec, NamesThePlaceWhereverTheFaultFalls) {
  using Row = std::map<std::string, std::tuple<std::uint64_t, Box<std::string>, Box<double>>>;
  const std::pair<Row, std::string> faults[] = {
      {{{"k", {~std::uint64_t{0}, {}, {}}}}, "out-of-range .k[0]"},
      {{{"k", {1, {"\xff"}, {}}}}, "invalid-utf8 .k[1].in"},
      {{{"k", {1, {}, {-0.0}}}}, "negative-zero .k[2].in"},
      {{{"k", {}}, {"\xff", {}}}, "invalid-utf8 "}};
  for (const auto& [row, expected] : faults) {
    for (std::size_t before = 0; before < 70; ++before) {
      const Explanation why = explain_encode(std::pair(std::vector<int>(before), row));
      EXPECT_EQ(name(why.error.status) + (" " + why.path.substr(4)), expected) << before;
    }
  }
  EXPECT_EQ(explain_encode(Box<Value>{Value::array({-0.0})}).path, "$.in[0]");
  const std::multimap<std::string, int> twice{{"a", 1}, {"a", 2}};
  EXPECT_EQ(explain_encode(Box<decltype(twice)>{twice}).message(),
            "duplicate-key: the map has this key twice (at $.in.a)");
}

TEST(Codec, WritesKeysAndStringsOfEveryLength) {
  EXPECT_EQ(
      text_of(Awkward{1, 2, 3, 4}),
      R"({"":4,"a key of exactly thirty-two byte":2,"a key that has thirty-one bytes":3,"é":1})");
  std::vector<std::string> words;
  std::string text;
  for (std::string word; word.size() < 300; word += static_cast<char>('a' + word.size() % 26)) {
    words.push_back(word);
    text += ",\"" + word + '"';
  }
  EXPECT_EQ(text_of(words), "[" + text.substr(1) + "]");
}

TEST(Codec, WritesItemsThatARangeMakesAsItGoes) {
  EXPECT_EQ(text_of(Spelled{}), "[\"" + repeat("a", 40) + "\",\"" + repeat("b", 40) + "\"]");
}

TEST(Codec, LetsARangeEncodeWhileItIsEncoded) {
  EXPECT_EQ(*to_text(*encode(Encodings())), R"([h"0302",h"0304"])");
}

TEST(Codec, KeepsMemoryForSmallDocumentsOnly) {
  const auto hash_small = [] { return hash_value(std::array{1, 2}); };
  const Digest small = *hash_small();
  EXPECT_EQ(allocations_of(hash_small), 0U);
  EXPECT_TRUE(hash_value(std::string(1 << 20, 'x')));
  EXPECT_GT(allocations_of(hash_small), 0U);
  EXPECT_EQ(hash_value(std::array{1.0, -0.0}).error().status, Status::negative_zero);
  EXPECT_EQ(hash_small()->hex(), small.hex());
}

TEST(Codec, MixesWithAWritersOwnCalls) {
  const std::vector<int> one{1};
  Writer writer;
  writer.begin_map().key("b").value(one).key("a").begin_array().value(one).value(Box<int>{2});
  EXPECT_EQ(*to_text(writer.end_array().end_map().finish()->bytes()),
            R"({"a":[[1],{"in":2}],"b":[1]})");
  EXPECT_EQ(Writer().begin_map().value(one).status(), Status::misuse);
  EXPECT_EQ(Writer().value(one).value(one).status(), Status::misuse);
}

TEST(Codec, GrowsTheBufferUnderAnOpenMap) {
  for (const std::size_t size : {0, 63, 64, 65, 5000}) {
    const std::string word = repeat("w", size);
    const std::string item = R"({"":0,"a key of exactly thirty-two byte":0,)"
                             R"("a key that has thirty-one bytes":0,"é":0},")" +
                             word + "\"]";
    Writer writer;
    writer.begin_map().key("b").value(std::vector(200, std::pair(Awkward{}, word)));
    EXPECT_EQ(*to_text(writer.key("a").null().end_map().finish()->bytes()),
              R"({"a":null,"b":[[)" + repeat(item + ",[", 199) + item + "]}");
  }
}

TEST(Codec, CountsTheLevelsThatAWriterHasOpen) {
  const std::vector<std::vector<int>> two_levels{{1}};
  for (std::size_t open = kMaxDepth - 20; open <= kMaxDepth; ++open) {
    Writer writer;
    for (std::size_t level = 0; level < open; ++level) writer.begin_array();
    EXPECT_EQ(writer.value(two_levels).status(),
              open + 2 <= kMaxDepth ? Status::ok : Status::too_deep);
  }
}

TEST(Codec, CountsOffsetsFromTheStartOfTheDocument) {
  const Buffer bytes = from_hex("07 02 00 07 02 03 02 02");  // [null,[1,true]]
  EXPECT_EQ(decode<std::vector<int>>(*view(bytes)[1]).error(), (Error{Status::wrong_type, 7}));
}

TEST(Codec, NeverNarrowsANumber) {
  EXPECT_EQ(as<std::int8_t>("-128"), "ok");
  EXPECT_EQ(as<std::int8_t>("128"), "out-of-range at $");
  EXPECT_EQ(as<std::int8_t>("1.0"), "wrong-type at $");
  EXPECT_EQ(as<std::uint64_t>("9223372036854775807"), "ok");
  EXPECT_EQ(as<std::uint64_t>("-1"), "out-of-range at $");
  EXPECT_EQ(as<float>("0.5"), "ok");
  EXPECT_EQ(as<float>("1"), "wrong-type at $");
  for (const char* text : {"0.1", "1e300", "-1e-300"})
    EXPECT_EQ(as<float>(text), "out-of-range at $");
  EXPECT_EQ(as<Colour>("1"), "ok");
  EXPECT_EQ(as<Colour>("256"), "out-of-range at $");
}

#ifdef __SSE__
TEST(Codec, KeepsASubnormalWhereTheCpuTakesItForZero) {
  const Buffer least = from_hex("04 00 00 00 00 00 00 00 01");
  const unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  EXPECT_EQ(*encode(*decode<double>(least)), least);
  EXPECT_EQ(decode<float>(least).error().status, Status::out_of_range);
  _mm_setcsr(mode);
}
#endif

TEST(Codec, TakesStandardContainers) {
  using Mixed =
      std::tuple<std::vector<bool>, std::list<std::optional<int>>, std::vector<std::byte>, Value>;
  EXPECT_EQ(as<Mixed>(R"([[true,false],[1,null],h"00ff",{"any":[1]}])"), "ok");
  using AfterValue = std::pair<Value, int>;
  EXPECT_EQ(as<AfterValue>(R"([{"any":[1]},2])"), "ok");
  EXPECT_EQ(as<Mixed>("[[]]"), "out-of-range at $");
  using Pair = std::array<int, 2>;
  EXPECT_EQ(as<Pair>("[1,2]"), "ok");
  EXPECT_EQ(as<Pair>("[1,2,3]"), "out-of-range at $");
  EXPECT_EQ(as<Digest>("h\"" + repeat("ab", 32) + '"'), "ok");
  EXPECT_EQ(as<Digest>("h\"ab\""), "out-of-range at $");
  EXPECT_EQ(as<std::set<int>>("[1,2]"), "ok");
  EXPECT_EQ(as<std::set<int>>("[2,1]"), "out-of-range at $[1]");
  EXPECT_EQ(as<std::set<int>>("[1,1]"), "out-of-range at $[1]");
  using Table = std::unordered_map<std::string, int>;
  EXPECT_EQ(as<Table>(R"({"id":0,"id\u0000a":1,"z":2,"é":3})"), "ok");
  EXPECT_EQ(as<Table>(R"({"a b":"x"})"), R"(wrong-type at $["a b"])");
}

TEST(Codec, GivesAnEnumOfCharsTheSameIntsOnEveryPlatform) {
  EXPECT_EQ(text_of(std::pair(Letter::b, Letter::last)), "[66,255]");
  EXPECT_EQ(as<Letter>("255"), "ok");
  EXPECT_EQ(as<Letter>("-1"), "out-of-range at $");
}

TEST(Codec, DecodesTheRarerContainersThatItEncodes) {
  EXPECT_EQ(as<std::forward_list<int>>("[1,2,3]"), "ok");
  EXPECT_EQ(as<std::span<const std::byte>>(R"(h"00ff")"), "ok");
  using Names = std::map<int, std::string>;
  EXPECT_EQ(as<Names>(R"([[1,"a"],[2,"b"]])"), "ok");
  EXPECT_EQ(as<Names>(R"([[2,"b"],[1,"a"]])"), "out-of-range at $[1]");
  EXPECT_EQ(as<Names>(R"([[1,"a"],[1,"b"]])"), "out-of-range at $[1]");
}

TEST(Codec, StopsAtTheEndOfACharArray) {
  const char full[2] = {'a', 'b'};
  const char padded[4] = "a";
  EXPECT_EQ(text_of(full), R"("ab")");
  EXPECT_EQ(text_of(padded), R"("a")");
}

TEST(Codec, BoundsTheDepthOfATypeThatHoldsItself) {
  const std::string deepest = repeat(R"({"kids":[)", 256) + repeat("]}", 256);
  EXPECT_EQ(as<Tree>(deepest), "ok");
  Tree deeper;
  deeper.kids.push_back(*decode<Tree>(*from_text(deepest)));
  EXPECT_EQ(encode(deeper).error().status, Status::too_deep);
}

TEST(Codec, NullptrIsNullAndNothingElse) {
  const Buffer null{0};
  const Buffer no{1};
  EXPECT_EQ(*encode(nullptr), null);
  EXPECT_TRUE(decode<std::nullptr_t>(null));
  EXPECT_EQ(decode<std::nullptr_t>(no).error().status, Status::wrong_type);
}

}  // namespace
}  // namespace canon::test
