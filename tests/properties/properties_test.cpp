// What holds for every value. Expected bytes come from the reference encoder in fuzz/.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <bit>
#include <canon/canon.hpp>
#include <cmath>
#include <limits>

#include "generate.hpp"

namespace reference {
// How RapidCheck shows a counterexample.
std::ostream& operator<<(std::ostream& out, const Node& value) {
  return out << canon::hex(canon::as_bytes(encode(value)));
}
}  // namespace reference

namespace canon {
namespace {

namespace gen = rc::gen;
using fuzz::Choices;
using reference::Node;
using reference::Type;

template <class T>
rc::Gen<T> between(T least, T most) {
  return gen::resize(rc::kNominalSize, gen::inRange<T>(least, most + 1));
}

rc::Gen<std::string> strings() {
  const auto character = gen::oneOf(between(0, 0x7f), between(0x80, 0xd7ff),
                                    between(0xe000, 0x10ffff), between(0x1f300, 0x1f64f));
  return gen::map(gen::container<std::vector<int>>(character), [](const std::vector<int>& all) {
    std::string text;
    for (const int one : all) text += reference::utf8(one);
    return text;
  });
}

rc::Gen<Node> scalars() {
  using Ints = std::numeric_limits<std::int64_t>;
  const auto ints =
      gen::oneOf(gen::arbitrary<std::int64_t>(), between(Ints::min(), Ints::max() - 1),
                 gen::element(Ints::min(), Ints::min() + 1, Ints::max()));
  constexpr std::int64_t kLeastNormal = std::int64_t{1} << 52;
  constexpr std::int64_t kLargest = 0x7ff * kLeastNormal - 1;
  const auto magnitudes =
      gen::oneOf(between<std::int64_t>(0, kLargest), between<std::int64_t>(0, kLeastNormal),
                 gen::element<std::int64_t>(0, 1, kLeastNormal, kLargest));
  return gen::exec([=] {
    Node node{static_cast<Type>(*between(0, 6))};
    if (node.type == Type::integer) node.integer = *ints;
    if (node.type == Type::floating) node.floating = std::bit_cast<double>(*magnitudes);
    if (node.floating != 0 && *between(0, 1) == 1) node.floating = -node.floating;
    if (node.type >= Type::bytes) node.content = *strings();
    if (node.type == Type::bytes && !node.content.empty()) node.content.pop_back();
    return node;
  });
}

constexpr int kLevels = 3;

rc::Gen<Node> values(int levels = kLevels) {
  if (levels == 0) return scalars();
  return gen::exec([child = values(levels - 1)] {
    if (*between(0, 2) == 0) return *scalars();
    Node container{*between(0, 1) == 0 ? Type::array : Type::map};
    for (int left = *between(0, 5); left > 0; --left) {
      if (container.type == Type::map) {
        const std::string key = *gen::scale(0.1, strings());
        if (std::count(container.keys.begin(), container.keys.end(), key) > 0) continue;
        container.keys.push_back(key);
      }
      container.children.push_back(*child);
    }
    return container;
  });
}

Buffer bytes_of(const Node& value) {
  const std::string bytes = reference::encode(value);
  return {bytes.begin(), bytes.end()};
}

Choices any_choices() { return Choices(*between<std::int64_t>(0, std::int64_t{1} << 62)); }

// A value as a user's struct: a scalar is one field, and a container has the others.
template <class KeyOrder, int Levels = kLevels>
struct Mirror {
  using Child = std::conditional_t<Levels == 0, std::nullptr_t, Mirror<KeyOrder, Levels - 1>>;

  std::optional<std::string> text;
  std::optional<std::int64_t> integer;
  std::optional<double> floating;
  std::vector<Child> items;
  std::map<std::string, Child, KeyOrder> entries;

  friend constexpr auto canon_fields(const Mirror*) {
    return std::tuple{Field{"text", &Mirror::text}, Field{"integer", &Mirror::integer},
                      Field{"floating", &Mirror::floating}, Field{"items", &Mirror::items},
                      Field{"entries", &Mirror::entries}};
  }
};

// Fills in the struct, and returns the value that it should encode as.
template <class KeyOrder, int Levels>
Node reflect(const Node& value, Mirror<KeyOrder, Levels>& mirror) {
  Node items{Type::array};
  Node entries{Type::map};
  entries.keys = value.keys;
  if constexpr (Levels > 0) {
    for (std::size_t i = 0; i < value.children.size(); ++i) {
      const bool in_map = value.type == Type::map;
      auto& child = in_map ? mirror.entries[value.keys[i]] : mirror.items.emplace_back();
      (in_map ? entries : items).children.push_back(reflect(value.children[i], child));
    }
  }
  Node fields{Type::map};
  const auto add = [&fields](const char* key, const Node& field) {
    fields.keys.emplace_back(key);
    fields.children.push_back(field);
  };
  add("items", items);
  add("entries", entries);
  if (value.type == Type::string) {
    mirror.text = value.content;
    add("text", value);
  } else if (value.type == Type::integer) {
    mirror.integer = value.integer;
    add("integer", value);
  } else if (value.type == Type::floating) {
    mirror.floating = value.floating;
    add("floating", value);
  }
  return fields;
}

// Seeded, unless RC_PARAMS says otherwise.
void holds(void (*property)(const Node&)) {
  setenv("RC_PARAMS", "seed=1 max_success=300", 0);
  EXPECT_TRUE(rc::check([property] { property(*values()); }));
}

TEST(Property, BytesSurviveDecodingAndEncoding) {
  holds([](const Node& value) {
    const Buffer bytes = bytes_of(value);
    RC_ASSERT(*encode(*decode(bytes)) == bytes);
  });
}

template <class Struct>
void has_the_bytes_of_its_map(const Node& value) {
  Struct mirror;
  const Buffer bytes = bytes_of(reflect(value, mirror));
  RC_ASSERT(*encode(mirror) == bytes);
  Writer fresh;  // whose buffer has yet to grow
  RC_ASSERT(std::ranges::equal(fresh.value(mirror).finish()->bytes(), bytes));
  RC_ASSERT(*encode(*decode<Struct>(bytes)) == bytes);
}

// The first takes the shortcut for keys that ascend, and the second the writer's own calls.
TEST(Property, AStructHasTheBytesOfItsMap) {
  static_assert(detail::CodecOf<Mirror<std::less<>>>::is_counted<detail::kMostCountedLevels>());
  holds(has_the_bytes_of_its_map<Mirror<std::less<>>>);
  holds(has_the_bytes_of_its_map<Mirror<std::greater<>>>);
}

TEST(Property, BytesSurviveTextInBothLayouts) {
  holds([](const Node& value) {
    const Buffer bytes = bytes_of(value);
    RC_ASSERT(*from_text(*to_text(bytes)) == bytes);
    RC_ASSERT(*from_text(*to_text(bytes, Layout::pretty)) == bytes);
  });
}

TEST(Property, KeyOrderWhiteSpaceAndEscapesNeverChangeTheHash) {
  holds([](const Node& value) {
    Choices choices = any_choices();
    const Buffer bytes = bytes_of(value);
    for (int spelling = 0; spelling < 4; ++spelling) {
      const std::string text = fuzz::any_text(value, choices);
      RC_ASSERT(hash_text(text)->hex() == hash(bytes)->hex());
      RC_ASSERT(*format_text(text) == *to_text(bytes));
    }
  });
}

TEST(Property, DiffIsEmptyExactlyWhenBytesAreEqual) {
  holds([](const Node& value) {
    Choices choices = any_choices();
    Node other = value;
    if (!choices.one_in(3)) fuzz::edit(other, choices);
    const Buffer a = bytes_of(value);
    const Buffer b = bytes_of(other);
    RC_ASSERT(diff(*view(a), *view(b))->empty() == (a == b));
    RC_ASSERT((*decode(a) == *decode(b)) == (a == b));
  });
}

}  // namespace
}  // namespace canon
