// What must not compile. test_refused.py compiles this once, and looks for each "says:" among the
// errors that its line caused. Every other line must compile.
#include <canon/canon.hpp>
#include <nlohmann/json.hpp>
#include <unordered_set>

struct Order {
  int id, amount;
  std::string payee;
};
CANON_FIELDS(Order, id, amount)

struct InPadding {
  long id;
  int amount;
  bool paid;
};
CANON_FIELDS(InPadding, id, amount)

struct Base {
  long id;
  char code[3];
};
struct Derived : Base {
  bool a, b;
};
CANON_FIELDS(Derived, id, code, a)

struct Whole : Base {
  bool a;
};
CANON_FIELDS(Whole, id, code, a)

struct Unlisted : Whole {
  int more;
};

class Hidden {
 public:
  int shown = 0;
  bool flag = false;
  [[nodiscard]] bool secret() const { return secret_; }

 private:
  bool secret_ = false;
};
CANON_FIELDS(Hidden, shown, flag)

struct Tagged : std::vector<int> {
  int tag;
};
CANON_FIELDS(Tagged, tag)

struct Twice {
  int a, b;
};
constexpr auto canon_fields(const Twice*) {
  return std::tuple{canon::Field{"a", &Twice::a}, canon::Field{"b", &Twice::a}};
}

struct Page {
  std::vector<int> rows;
  int cursor;
  [[nodiscard]] auto begin() const { return rows.begin(); }
  [[nodiscard]] auto end() const { return rows.end(); }
};
struct List : std::vector<int> {
  int tag;
};
struct Label : std::string {
  int language;
};
struct Token {
  operator std::string_view() const;
};

enum class Alias { one = 1, first = 1 };
CANON_ENUM(Alias, one, first)

struct Borrower {
  std::vector<canon::Bytes> parts;
};
CANON_FIELDS(Borrower, parts)

// clang-format off
void use(const canon::Buffer& bytes, canon::View doc, const std::unique_ptr<int[]>& numbers) {
  (void)canon::encode(Whole());
  (void)canon::decode<Borrower>(bytes);
  (void)canon::decode<Whole>(*canon::from_text("1"));
  (void)canon::encode(Order());                  // says: CANON_SKIP(member)
  (void)canon::encode(InPadding());              // says: CANON_SKIP(member)
  (void)canon::encode(Derived());                // says: CANON_SKIP(member)
  (void)canon::encode(Hidden());                 // says: CANON_SKIP(member)
  (void)canon::encode(Tagged());                 // says: CANON_SKIP(member)
  (void)canon::encode(Twice());                  // says: listed twice
  (void)canon::encode(Unlisted());               // says: give it CANON_FIELDS
  (void)canon::encode(numbers);                  // says: no Canon form
  (void)canon::hash_value(nlohmann::json());     // says: canon::Adapter
  (void)canon::encode(Page());                   // says: canon::AsContainer
  (void)canon::encode(List());                   // says: canon::AsContainer
  (void)canon::encode(Label());                  // says: canon::AsString
  (void)canon::encode(Token());                  // says: canon::AsString
  (void)canon::encode(std::unordered_set{1});    // says: copy it into a std::set
  (void)canon::encode(Alias::one);               // says: list each of them once
  (void)canon::decode<std::string_view>(*canon::from_text("1"));  // says: keep the bytes in a variable
  if (doc["admin"].as_bool()) return;            // says: write *result
}
void use_leniently() {
  (void)canon::read<Borrower>("{}");             // says: keep the bytes in a variable
}
// clang-format on
