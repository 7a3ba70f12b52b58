// Built as C++26, for reflection and for std::inplace_vector.
#include <canon/reflect.hpp>
#include <inplace_vector>

#include "types/typed.hpp"

namespace canon::test {
namespace {

enum class[[= by_name]] Colour { red, green[[= key("GREEN")]] };
enum class Size : std::uint8_t { small, large };

struct Base {
  int id = 0;
};

struct Item : Base {
  std::string name = "none";
  [[= key("unit-price")]] double price = 0;
  [[= skip]] int cached = -1;
  std::optional<Colour> colour;
  Size size = Size::small;
  std::vector<Item> parts;
};

struct ListedItem {
  int id;
  std::string name;
  double price;
  Size size;
  std::vector<ListedItem> parts;
};
constexpr auto canon_fields(const ListedItem*) {
  using T = ListedItem;
  return std::tuple{Field{"id", &T::id}, Field{"name", &T::name}, Field{"unit-price", &T::price},
                    Field{"size", &T::size}, Field{"parts", &T::parts}};
}

struct Empty {};

struct Page {
  std::vector<int> rows;
  int cursor;

  [[nodiscard]] auto begin() const { return rows.begin(); }
  [[nodiscard]] auto end() const { return rows.end(); }
};

TEST(Reflect, GivesTheBytesOfAList) {
  Item item{{7}, "tea", 1.5, 99, {}, Size::large, {}};
  EXPECT_EQ(*encode(item), *encode(ListedItem{7, "tea", 1.5, Size::large, {}}));
  item.colour = Colour::green;
  EXPECT_EQ(text_of(item),
            R"({"colour":"GREEN","id":7,"name":"tea","parts":[],"size":1,"unit-price":1.5})");
  EXPECT_EQ(as<Item>(text_of(item)), "ok");
  EXPECT_EQ(read<Item>(R"({"cached":1})")->cached, -1);
  EXPECT_EQ(leniently<Item>(R"({"parts":[{"colour":"green"}]})"),
            "unknown-name at $.parts[0].colour");
}

TEST(Reflect, DropsNothingAndChangesNoOtherMapping) {
  EXPECT_EQ(text_of(Page{{1}, 2}), R"({"cursor":2,"rows":[1]})");
  EXPECT_EQ(text_of(std::tuple(Empty(), std::array{1}, std::monostate(), std::optional(1))),
            "[{},[1],null,1]");
  EXPECT_EQ(encode(Fingerprint())->size(), 18U);
}

TEST(InplaceVector, RefusesMoreThanItHolds) {
  EXPECT_EQ((as<std::inplace_vector<int, 2>>("[1,2]")), "ok");
  EXPECT_EQ((as<std::inplace_vector<int, 2>>("[1,2,3]")), "out-of-range at $");
  EXPECT_EQ((as<std::inplace_vector<std::uint8_t, 2>>(R"(h"010203")")), "out-of-range at $");
}

}  // namespace
}  // namespace canon::test
