#include "checks.hpp"

#include <cmath>

#include "reference.hpp"

namespace canon::fuzz {

using reference::Node;
using reference::Type;

Context& used_context() {
  static Context context;
  return context;
}

bool has_bytes(const Node& root) {
  return root.any([](const Node& node) { return node.type == Type::bytes; });
}

bool has_canon_shape(const Node& root) {
  return root.depth() <= 512 && !root.any([](const Node& node) { return node.has_repeated_key(); });
}

bool is_canon_value(const reference::Json& json) {
  return !json.has_huge_int && has_canon_shape(json.root) && !json.root.any([](const Node& node) {
    return node.floating == 0 && std::signbit(node.floating);
  });
}

void check_explanation(Error error, Bytes input) {
  require(error.offset <= input.size(), "a refusal is within the input");
  const std::string message = explain(error, input).message();
  require(reference::well_formed_prefix(as_bytes(message)) == message.size() &&
              std::none_of(message.begin(), message.end(),
                           [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }),
          "a message is UTF-8 and free of control characters");
}

}  // namespace canon::fuzz
