// For every built-in codec, and for nestings of them: unequal values get unequal bytes, and bytes
// decode to the value that gave them. Values come from small sets, so that near misses are common.
#include <chrono>
#include <deque>
#include <filesystem>
#include <forward_list>
#include <list>
#include <random>
#include <set>
#include <unordered_map>

#include "types/typed.hpp"

namespace canon::test {
namespace {

enum class Plain : std::int8_t {};
enum class Named : std::uint8_t { no, yes };
CANON_ENUM(Named, no, yes)

struct Record {
  std::optional<std::optional<bool>> a;
  std::optional<Value> b;
  char c[2] = {};

  bool operator==(const Record&) const = default;
};
CANON_FIELDS(Record, a, b, c)

// An owning pointer that compares by content.
template <class Pointer>
struct Boxed {
  Pointer pointer;

  bool operator==(const Boxed& other) const {
    return pointer && other.pointer ? *pointer == *other.pointer : pointer == other.pointer;
  }
  CANON_FRIEND_FIELDS(Boxed, pointer)
};

class Source {
 public:
  template <class T>
  T any() {
    T value{};
    fill(value);
    return value;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  void fill(T& out) {
    using Limits = std::numeric_limits<T>;
    out = one_of<T>(
        {0, 1, T(-1), Limits::lowest(), Limits::max(), Limits::denorm_min(), T(Limits::max() / 2)});
  }
  template <class T>
    requires std::is_enum_v<T>
  void fill(T& out) {
    out = static_cast<T>(below(3));
  }
  void fill(char& out) { out = one_of({'\0', 'a', '/'}); }
  void fill(std::monostate& /*out*/) {}
  void fill(std::nullptr_t& /*out*/) {}
  void fill(Digest& out) { out.bytes[below(32)] = one_of<std::uint8_t>({0, 1}); }
  void fill(std::filesystem::path& out) { out = one_of({"", "a", "a/", "/a", "\xe9", "é"}); }
  void fill(Value& out) {
    out = one_of<Value>({nullptr, false, 0, 0.0, "", Value::bytes({}), Value::array(), Value::map(),
                         Value::array({nullptr})});
  }
  void fill(Record& out) {
    fill(out.a);
    fill(out.b);
    for (char& c : out.c) fill(c);
  }
  template <class Rep, class Period>
  void fill(std::chrono::duration<Rep, Period>& out) {
    out += decltype(auto(out))(any<Rep>());
  }
  template <class Clock, class Duration>
  void fill(std::chrono::time_point<Clock, Duration>& out) {
    out += any<Duration>();
  }
  template <class T>
  void fill(std::optional<T>& out) {
    if (below(3) != 0) out.emplace(any<T>());
  }
  template <class Pointer>
  void fill(Boxed<Pointer>& out) {
    using T = Pointer::element_type;
    if (below(3) != 0) out.pointer = std::make_unique<T>(any<T>());
  }
  template <class... T>
  void fill(std::variant<T...>& out) {
    [&, index = below(sizeof...(T))]<std::size_t... I>(std::index_sequence<I...>) {
      ((index == I ? fill(out.template emplace<I>()) : void()), ...);
    }(std::index_sequence_for<T...>());
  }
  template <class T>
    requires requires { std::tuple_size<T>::value; }
  void fill(T& out) {
    std::apply([&](auto&... part) { (fill(part), ...); }, out);
  }
  template <class T>
    requires requires { typename T::allocator_type; }
  void fill(T& out) {
    std::vector<typename detail::Mutable<typename T::value_type>::type> items;
    for (std::size_t left = below(3); left > 0; --left)
      items.push_back(any<typename decltype(items)::value_type>());
    out = T(items.begin(), items.end());
  }

  std::mt19937 random_{12};  // NOLINT(cert-msc32-c, cert-msc51-cpp): a failure must repeat
};

template <class T>
void expect_distinct() {
  SCOPED_TRACE(testing::internal::GetTypeName<T>());
  Source source;
  std::map<Buffer, T> seen;
  for (int round = 0; round < 1000; ++round) {
    T value = source.any<T>();
    const Result<Buffer> bytes = encode(value);
    if (!bytes) continue;
    ASSERT_TRUE(*decode<T>(*bytes) == value) << *to_text(*bytes);
    const auto other = seen.find(*bytes);
    ASSERT_TRUE(other == seen.end() || other->second == value) << *to_text(*bytes);
    seen.emplace(*bytes, std::move(value));
  }
  EXPECT_GE(seen.size(), 2U);
}

template <class... T>
void expect_each_distinct() {
  (expect_distinct<T>(), ...);
}

template <class T>
using Maybe = std::optional<T>;

TEST(Distinct, Scalars) {
  expect_each_distinct<bool, std::int8_t, std::int64_t, std::uint64_t, float, double, Plain, Named,
                       std::string, std::filesystem::path, Digest, Value>();
}

TEST(Distinct, Times) {
  using namespace std::chrono;
  expect_each_distinct<nanoseconds, hours, duration<std::uint64_t, std::ratio<3, 8>>,
                       duration<int, std::pico>, duration<double>, sys_seconds>();
}

TEST(Distinct, Containers) {
  expect_each_distinct<std::vector<bool>, std::vector<std::byte>, std::deque<std::string>,
                       std::forward_list<Named>, std::multiset<int>, std::array<Buffer, 2>,
                       std::map<int, std::list<bool>>, std::unordered_map<std::string, Maybe<bool>>,
                       std::multimap<std::string, bool>, std::tuple<std::string, std::string>>();
}

TEST(Distinct, Choices) {
  expect_each_distinct<std::vector<Maybe<Maybe<bool>>>, Maybe<Value>,
                       Maybe<std::variant<std::monostate>>, std::pair<Maybe<std::nullptr_t>, bool>,
                       Record,
                       std::variant<int, int, std::monostate, Maybe<int>, std::pair<int, int>>,
                       Boxed<std::unique_ptr<Maybe<bool>>>, Boxed<std::shared_ptr<Maybe<Value>>>>();
}

}  // namespace
}  // namespace canon::test
