// The target `calls`: any series of writer calls, and then any reading of the result, through C.
#include <canon/canon.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>

#include "generate.hpp"
#include "reference.hpp"
#include "require.hpp"
#include "targets.hpp"

namespace canon::fuzz {
namespace {

using reference::Node;
using reference::Type;

std::string_view chars(const std::uint8_t* data, std::size_t size) {
  return as_chars({data, size});
}

// What a writer should make of its calls. Each function says whether its call should succeed.
class ExpectedWriter {
 public:
  [[nodiscard]] bool wants_key() const {
    return inside(Type::map) && top().keys.size() == top().children.size();
  }
  [[nodiscard]] bool inside(Type type) const { return !open_.empty() && top().type == type; }
  [[nodiscard]] std::size_t depth() const { return open_.size(); }
  [[nodiscard]] const std::optional<Node>& root() const { return root_; }

  bool value(Node node) {
    if (root_ || wants_key() || open_.size() + node.depth() > 512) return false;
    open_.empty() ? void(root_ = std::move(node))
                  : open_.back().children.push_back(std::move(node));
    return true;
  }
  bool begin(Type type) {
    if (root_ || wants_key() || open_.size() == 512) return false;
    open_.push_back({type});
    return true;
  }
  bool key(const std::string& name) {
    if (!wants_key()) return false;
    open_.back().keys.push_back(name);
    return true;
  }
  bool end(Type type) {
    if (!inside(type) || (type == Type::map && (!wants_key() || top().has_repeated_key())))
      return false;
    Node closed = std::move(open_.back());
    open_.pop_back();
    return value(std::move(closed));
  }

 private:
  [[nodiscard]] const Node& top() const { return open_.back(); }

  std::vector<Node> open_;
  std::optional<Node> root_;
};

class Caller {
 public:
  Caller(canon_writer* writer, Choices& choices) : writer_(writer), choices_(choices) {
    canon_writer_reset(writer);
  }

  // The value written, if the calls made one. Most calls are in their place, and some are not.
  std::optional<Node> write() {
    // Once the value is whole or the writer has failed, all calls come to the same.
    while (choices_.has_input() &&
           ((failure_ == CANON_OK && !expected_.root()) || choices_.one_in(16))) {
      expected_.wants_key() && !choices_.one_in(64) ? (choices_.one_in(5) ? end() : key())
                                                    : any_call();
    }
    while (failure_ == CANON_OK && !expected_.root() && !choices_.one_in(1024)) {
      expected_.wants_key() || expected_.inside(Type::array) ? end() : scalar();
    }
    canon_bytes out{};
    made(canon_writer_finish(writer_, &out), expected_.root().has_value());
    if (failure_ != CANON_OK) {
      canon_explanation explanation{};
      require(canon_writer_explain(writer_, &explanation) == CANON_OK && *explanation.cause != '\0',
              "a writer explains its failure");
      return std::nullopt;
    }
    require(chars(out.data, out.size) == reference::encode(*expected_.root()),
            "the writer gives the reference's bytes");
    return expected_.root();
  }

 private:
  void made(canon_status status, bool should_succeed) {
    require(failure_ != CANON_OK ? status == failure_ : (status == CANON_OK) == should_succeed,
            "a writer's call fails when it should, and the failure sticks");
    failure_ = status;
  }

  std::string text() {
    std::string text = any_string(choices_);
    if (!text.empty() && choices_.one_in(64)) text[choices_.below(text.size())] ^= '\x80';
    return text;
  }
  static bool is_utf8(const std::string& text) {
    return reference::well_formed_prefix(as_bytes(text)) == text.size();
  }

  void key() {
    const std::string name = text();
    const std::vector<char> exact(name.begin(), name.end());
    made(canon_write_key(writer_, exact.data(), exact.size()),
         is_utf8(name) && expected_.key(name));
  }

  void end() { end(expected_.inside(Type::map) != choices_.one_in(256) ? Type::map : Type::array); }
  void end(Type type) {
    made((type == Type::map ? canon_write_end_map : canon_write_end_array)(writer_),
         expected_.end(type));
  }
  void begin(Type type) {
    made((type == Type::map ? canon_write_begin_map : canon_write_begin_array)(writer_),
         expected_.begin(type));
  }

  void scalar() {
    const auto type = static_cast<Type>(choices_.below(7));
    if (type == Type::null) return made(canon_write_null(writer_), expected_.value({}));
    if (type <= Type::yes) {
      return made(canon_write_bool(writer_, type == Type::yes ? -2 : 0), expected_.value({type}));
    }
    if (type == Type::integer) {
      const std::int64_t number = any_int(choices_);
      if (!choices_.one_in(16))
        return made(canon_write_int(writer_, number), expected_.value({type, number}));
      return made(canon_write_uint(writer_, number),
                  number >= 0 && expected_.value({type, number}));
    }
    if (type == Type::floating) {
      const double number =
          choices_.one_in(16) ? std::bit_cast<double>(any_int(choices_)) : any_float(choices_);
      const bool is_value = std::isfinite(number) && (number != 0 || !std::signbit(number));
      return made(canon_write_float(writer_, number),
                  is_value && expected_.value({type, 0, number}));
    }
    const std::string content = text();
    const std::vector<char> exact(content.begin(), content.end());
    made(type == Type::bytes ? canon_write_bytes(writer_, exact.data(), exact.size())
                             : canon_write_string(writer_, exact.data(), exact.size()),
         (type == Type::bytes || is_utf8(content)) && expected_.value({type, 0, 0, content}));
  }

  void ready_value() {
    Choices own(choices_.bits());
    Node value = own.one_in(16) ? any_value(own) : any_scalar(own);
    // To just within the limit on depth, or just past it.
    const std::size_t depth = own.one_in(4) ? 512 - expected_.depth() + own.below(2) : 0;
    for (std::size_t level = value.depth(); level < std::min<std::size_t>(depth, 512); ++level) {
      Node outer{Type::array};
      outer.children.push_back(std::move(value));
      value = std::move(outer);
    }
    const std::string bytes = reference::encode(value);
    canon_view view{};
    require(canon_view_of(bytes.data(), bytes.size(), &view, nullptr) == CANON_OK,
            "a document has a view");
    made(canon_write_view(writer_, &view), expected_.value(std::move(value)));
  }

  void any_call() {
    const std::size_t choice = choices_.below(256);
    if (choice < 128) return scalar();
    if (choice < 224) return begin(choice % 2 == 0 ? Type::array : Type::map);
    if (choice < 244) return end();
    if (choice == 244) return key();
    if (choice < 254) return ready_value();
    for (int level = 0; level < 255; ++level) begin(Type::array);
  }

  canon_writer* writer_;
  Choices& choices_;
  ExpectedWriter expected_;
  canon_status failure_ = CANON_OK;
};

void check_typed_access(const canon_view& view, const Node& node) {
  const auto gives = [](canon_status status, bool is_its_type) {
    require(status == (is_its_type ? CANON_OK : CANON_WRONG_TYPE), "a view has exactly one type");
  };
  int truth = 0;
  std::int64_t integer = 0;
  double floating = 0;
  canon_bytes content{};
  std::size_t count = 0;
  gives(canon_view_bool(&view, &truth), node.type == Type::no || node.type == Type::yes);
  gives(canon_view_int(&view, &integer), node.type == Type::integer);
  gives(canon_view_float(&view, &floating), node.type == Type::floating);
  gives(canon_view_bytes(&view, &content), node.type == Type::bytes);
  gives(canon_view_string(&view, &content), node.type == Type::string);
  gives(canon_view_count(&view, &count), node.is_container());
  require(truth == (node.type == Type::yes ? 1 : 0) && integer == node.integer &&
              floating == node.floating && chars(content.data, content.size) == node.content &&
              count == node.children.size(),
          "a view reads what was written");
}

// The bytes of an only child, given its parent's. Encoding anew at each of 512 levels would take
// most of the fuzzer's time.
std::string_view only_child(const Node& parent, std::string_view encoded) {
  const Node emptied{.type = parent.type, .children = {Node{}}, .keys = parent.keys};
  return encoded.substr(reference::encode(emptied).size() - reference::encode(Node{}).size());
}

// Reads all of a value's children, looks some up, and goes on into one.
void read(const canon_view& view, const Node& node, std::string_view encoded, Choices& choices) {
  require(chars(view.data, view.size) == encoded, "a view is its value's bytes");
  check_typed_access(view, node);

  canon_view found{};
  const std::string other = any_string(choices);
  const bool has_other = std::find(node.keys.begin(), node.keys.end(), other) != node.keys.end();
  require(canon_view_key(&view, other.data(), other.size(), &found) ==
                  (node.type != Type::map ? CANON_WRONG_TYPE
                   : has_other            ? CANON_OK
                                          : CANON_NOT_FOUND) &&
              canon_view_index(&view, node.children.size(), &found) ==
                  (node.type != Type::array ? CANON_WRONG_TYPE : CANON_NOT_FOUND),
          "what is not there is not found");

  canon_iterator iterator{};
  require((canon_view_iterate(&view, &iterator) == CANON_OK) == node.is_container(),
          "containers iterate");
  if (!node.is_container()) return;
  const std::size_t chosen = choices.below(std::max<std::size_t>(1, node.children.size()));
  canon_bytes key{};
  canon_view child{};
  for (const std::size_t index : node.order()) {
    const std::string name = node.type == Type::map ? node.keys[index] : "";
    require(canon_iterator_next(&iterator, &key, &child) == CANON_OK &&
                chars(key.data, key.size) == name &&
                child.data - view.data == static_cast<std::ptrdiff_t>(child.offset - view.offset),
            "an iterator gives each child in order");
    check_typed_access(child, node.children[index]);
    if (index != chosen) continue;
    const canon_status status = node.type == Type::map
                                    ? canon_view_key(&view, name.data(), name.size(), &found)
                                    : canon_view_index(&view, index, &found);
    require(status == CANON_OK && found.data == child.data && found.size == child.size,
            "a lookup finds what an iterator does");
    const Node& inner = node.children[index];
    if (node.children.size() == 1) {
      read(child, inner, only_child(node, encoded), choices);
    } else {
      read(child, inner, reference::encode(inner), choices);
    }
  }
  require(canon_iterator_next(&iterator, &key, &child) == CANON_NOT_FOUND, "an iterator ends");
}

}  // namespace

void calls(Bytes input) {
  const std::unique_ptr<canon_writer, void (*)(canon_writer*)> writer(canon_writer_new(),
                                                                      canon_writer_free);
  with_each_kernel([&] {
    Choices choices(input);
    const std::optional<Node> value = Caller(writer.get(), choices).write();
    if (!value) return;
    const std::string encoded = reference::encode(*value);
    const Buffer exact(encoded.begin(), encoded.end());
    canon_view view{};
    require(canon_view_of(exact.data(), exact.size(), &view, nullptr) == CANON_OK,
            "a document has a view");
    read(view, *value, encoded, choices);
  });
}

}  // namespace canon::fuzz
