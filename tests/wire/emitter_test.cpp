// Counts, lengths and key order at the sizes where the emitter changes its method. The expected
// bytes come from the plain model below.
#include <gtest/gtest.h>

#include <algorithm>
#include <canon/writer.hpp>
#include <map>
#include <random>

#include "support/bytes.hpp"
#include "support/interfaces.hpp"

namespace canon::test {
namespace {

using namespace std::string_literals;
using Keys = std::vector<std::string>;

std::string json_string(const std::string& content) {
  std::string text = "\"";
  for (const char c : content) c == '\0' ? text += "\\u0000" : text += c;
  return text + '"';
}

// A value whose maps keep the order that they were given in.
struct Model {
  Kind kind;
  std::string content;
  Keys keys;
  std::vector<Model> children;

  [[nodiscard]] std::string bytes() const {
    if (kind == Kind::string) return "\6" + varint(content.size()) + content;
    std::string all = (kind == Kind::array ? "\7" : "\10") + varint(children.size());
    std::map<std::string, std::string> entries;
    for (std::size_t i = 0; i < children.size(); ++i) {
      (kind == Kind::array ? all : entries[keys[i]]) += children[i].bytes();
    }
    for (const auto& [key, value] : entries) all.append(varint(key.size()) + key).append(value);
    return all;
  }

  [[nodiscard]] std::string text() const {
    if (kind == Kind::string) return json_string(content);
    std::string all = kind == Kind::array ? "[" : "{";
    for (std::size_t i = 0; i < children.size(); ++i) {
      if (i > 0) all += ',';
      if (kind == Kind::map) all += json_string(keys[i]) + ':';
      all += children[i].text();
    }
    return all + (kind == Kind::array ? ']' : '}');
  }

  Writer& write(Writer& writer) const {
    if (kind == Kind::string) return writer.string(content);
    kind == Kind::array ? writer.begin_array() : writer.begin_map();
    for (std::size_t i = 0; i < children.size(); ++i) {
      children[i].write(kind == Kind::map ? writer.key(keys[i]) : writer);
    }
    return kind == Kind::array ? writer.end_array() : writer.end_map();
  }
};

Model string(const std::string& content) { return {Kind::string, content, {}, {}}; }
Model padding(std::size_t size) { return string(std::string(size, 'x')); }
Model array(const std::vector<Model>& items) { return {Kind::array, "", {}, items}; }
Model map(const Keys& keys, const std::vector<Model>& values) {
  return {Kind::map, "", keys, values};
}

// Each value differs, so that one under the wrong key shows.
Model map(const Keys& keys) {
  Model made = map(keys, {});
  for (std::size_t i = 0; i < keys.size(); ++i) made.children.push_back(string(std::to_string(i)));
  return made;
}

Keys shuffled(Keys keys, unsigned seed = 1) {
  std::shuffle(keys.begin(), keys.end(), std::mt19937(seed));
  return keys;
}

Keys numbered(std::size_t count, const std::string& prefix = "") {
  Keys keys;
  for (std::size_t i = 0; i < count; ++i) keys.push_back(prefix + std::to_string(i));
  return shuffled(keys);
}

testing::AssertionResult is_emitted(const Model& model) {
  const std::string bytes = model.bytes();
  if (encoded(model.text()).output != bytes) return testing::AssertionFailure() << "from text";
  // A new writer grows as it goes; a used one has memory and remembered orders.
  static Writer used;
  used.reset();
  Writer fresh;
  for (Writer* writer : {&fresh, &used}) {
    if (model.write(*writer).hash()->hex() != sha256(bytes) ||
        as_chars(writer->finish()->bytes()) != bytes) {
      return testing::AssertionFailure() << "from a writer";
    }
  }
  return testing::AssertionSuccess();
}

TEST(Emitter, WidensLengthsAndCounts) {
  for (const std::size_t size : {0, 1, 126, 127, 128, 129, 16382, 16383, 16384, 16385}) {
    SCOPED_TRACE(size);
    EXPECT_TRUE(is_emitted(array({padding(size), string("after")})));
    EXPECT_TRUE(is_emitted(map({"z", std::string(size, 'k'), "a"})));
    EXPECT_TRUE(is_emitted(array({string(std::string(size, '\0')), string("after")})));
    EXPECT_EQ(encoded("[h\"" + repeat("a5", size) + "\",null]").output,
              "\7\2\5" + varint(size) + repeat("\xa5", size) + '\0');
    EXPECT_EQ(encoded("[[" + repeat("true,", size) + "true],null]").output,
              "\7\2\7" + varint(size + 1) + repeat("\2", size + 1) + '\0');
  }
  for (const std::size_t count : {16383, 16384}) EXPECT_TRUE(is_emitted(map(numbered(count))));
  EXPECT_TRUE(is_emitted(array({padding(1 << 21), string("after")})));
}

// Small content is moved at once, and large content is put in place at the end.
TEST(Emitter, OrdersAndWidensContentOfAnySize) {
  for (const std::size_t boundary : {1 << 12, 1 << 13, 1 << 14, 1 << 15}) {
    for (std::size_t size = boundary - 24; size <= boundary; ++size) {
      SCOPED_TRACE(size);
      const Model inner = map({"b", "a"}, {padding(size), string("")});
      ASSERT_TRUE(is_emitted(map({"z", "y"}, {inner, string("")})));
      std::vector<Model> items(128, string(""));
      items[64] = padding(size - 2 * 127 + 8);
      ASSERT_TRUE(is_emitted(map({"z", "y"}, {array(items), string("")})));
    }
  }
}

TEST(Emitter, NestsLargeChangesInsideEachOther) {
  const Model wide = array(std::vector<Model>(200, padding(100)));
  Model many = map(numbered(130));
  many.children[7] = wide;
  many.children[90] = map({"q", "p"}, {wide, wide});
  const Model sorted = map({"a", "b"}, {many, wide});
  EXPECT_TRUE(is_emitted(array({many, map({"c", "a", "b"}, {sorted, many, string("")}), wide})));

  Model deep = padding(20'000);
  for (int depth = 0; depth < 512; ++depth) {
    Model outer = map({"b", "a"});
    outer.children[depth % 2] = std::move(deep);
    deep = std::move(outer);
  }
  EXPECT_TRUE(is_emitted(deep));
}

TEST(Emitter, SortsMapsOfAnyCount) {
  for (const std::size_t count :
       {2, 3, 8, 9, 59, 60, 61, 95, 96, 97, 127, 128, 254, 255, 256, 257, 258}) {
    for (const std::string& prefix : {""s, "shared"s, repeat("é", 20)}) {
      Keys keys = numbered(count, prefix);
      // The second map of a shape is sorted by the order remembered from the first.
      ASSERT_TRUE(is_emitted(array({map(keys), map(keys)}))) << count << prefix;
      std::sort(keys.rbegin(), keys.rend());
      ASSERT_TRUE(is_emitted(map(keys))) << count << prefix;
    }
  }
}

TEST(Emitter, SortsKeysThatDifferOnlyLateOrInNuls) {
  for (const std::size_t longest : {8, 20, 70}) {
    Keys keys;
    for (std::size_t size = 0; size <= longest; ++size) {
      keys.emplace_back(size, '\0');
      keys.push_back(std::string(size, '\0') + "a");
      keys.push_back(std::string(size, 'k') + "é");
      keys.push_back(std::string(size, 'k') + "~");
    }
    for (unsigned seed = 0; seed < 4; ++seed) ASSERT_TRUE(is_emitted(map(shuffled(keys, seed))));
  }
}

TEST(Emitter, SortsAFewKeysThatStartAlikeOrOnlySeemTo) {
  const std::string start = repeat("k", 24);
  Keys keys{"", "z", start, start + '\0', start + "a", start + start + "a", start + start + "b"};
  std::ranges::sort(keys);
  std::vector<Model> maps;
  do maps.push_back(map(keys));
  while (std::next_permutation(keys.begin(), keys.end()));
  EXPECT_TRUE(is_emitted(array(maps)));
}

// Keys of one length and one first byte look alike to anything short of a comparison.
TEST(Emitter, TrustsNoRememberedOrder) {
  for (const std::string& prefix : {"k"s, repeat("k", 40)}) {
    Keys keys{prefix + "a", prefix + "b", prefix + "c", prefix + "d"};
    std::vector<Model> maps;
    do maps.push_back(map(keys));
    while (std::next_permutation(keys.begin(), keys.end()));
    EXPECT_TRUE(is_emitted(array(maps)));

    const Model repeats = map({prefix + "b", prefix + "a", prefix + "a"});
    const std::string text =
        array({map({prefix + "c", prefix + "a", prefix + "b"}), repeats}).text();
    EXPECT_EQ(encoded(text).shown(),
              "text-duplicate-key at " + std::to_string(text.rfind('"' + prefix)));
  }
}

TEST(Emitter, FindsTheFirstRepeatInAMapOfAnyCount) {
  for (const std::size_t count : {2, 14, 15, 95, 96, 97, 255, 256, 3000}) {
    for (const std::string& prefix : {""s, repeat("k", 40)}) {
      Keys keys = numbered(count, prefix);
      const std::size_t place = map(keys).text().size();
      const std::string repeated = keys[count / 2];
      keys.insert(keys.end(), {repeated, keys[0]});
      EXPECT_EQ(encoded(map(keys).text()).shown(),
                "text-duplicate-key at " + std::to_string(place));
      Writer writer;
      EXPECT_EQ(map(keys).write(writer).status(), Status::duplicate_key);
    }
  }
}

// No text is shorter for its bytes than these.
TEST(Emitter, HasRoomForTheDensestText) {
  const std::string ten = unhex("04 40 24 00 00 00 00 00 00");
  for (const std::size_t count : {1, 2, 3, 127, 128, 1000, 20'000}) {
    EXPECT_EQ(encoded("[" + repeat("1e1,", count - 1) + "1e1]").output,
              "\7" + varint(count) + repeat(ten, count));
  }
  EXPECT_EQ(encoded(repeat("[", 512)).shown(), "text-unexpected-end at 512");
}

}  // namespace
}  // namespace canon::test
