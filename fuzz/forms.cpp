// The targets for the forms of canonical JSON.
#include <cmath>

#include "checks.hpp"
#include "targets.hpp"

namespace canon::fuzz {

using reference::Node;
using reference::Type;

namespace {

bool has_inexact_int(const Node& root) {
  return root.any([](const Node& node) {
    return node.type == Type::integer && reference::jcs(node) != std::to_string(node.integer);
  });
}

bool has_float(const Node& root) {
  return root.any([](const Node& node) { return node.type == Type::floating; });
}

bool has_number_unfit_for_matrix(const Node& root) {
  return root.any([](const Node& node) {
    const double number =
        node.type == Type::integer ? static_cast<double>(node.integer) : node.floating;
    return std::abs(number) >= 0x1p53 || number != std::trunc(number);
  });
}

void check_integer_form(Form form, Bytes input) {
  const std::string_view text = as_chars(input);
  const Options options{.form = form};
  const Result<std::string> made = format_text(text, options);
  with_each_kernel([&] {
    const auto again = used_context().format_text(text, options);
    require(made ? again && *again == *made : again.error() == made.error(),
            "every kernel gives the same form");
    if (!made) return;
    require(used_context().check_form(*made, options).has_value(), "the output is in its form");
    require(used_context().check_form(text, options).has_value() == (text == *made),
            "only the output is in its form");
    require(*used_context().hash_text(text, options) == Hasher().add(*made).digest(),
            "the hash of a form is that of its text");
  });
  if (!made) check_explanation(made.error(), input);

  const std::optional<reference::Json> json = reference::read_json(text);
  if (!json || !has_canon_shape(json->root))
    return require(!made, "a form refuses what is not JSON, repeats and depth");
  const bool is_matrix = form == Form::matrix;
  const bool is_fit = is_matrix ? !has_number_unfit_for_matrix(json->root) : !has_float(json->root);
  const std::string expected = is_fit ? reference::sorted_json(json->root, is_matrix) : "";
  // A literal such as 1.00000000000000000001 is a whole double, and yet no integer.
  require(made ? is_fit && *made == expected : !is_fit || has_float(json->root),
          "the form of text is the reference's");
  if (!is_canon_value(*json)) return;
  const Result<std::string> of_bytes = to_text(exact(reference::encode(json->root)), options);
  require(
      is_fit ? of_bytes && *of_bytes == expected : of_bytes.error().status == Status::form_number,
      "the form of bytes is the reference's");
}

}  // namespace

void check_jcs_of_bytes(const Node& value, Bytes bytes) {
  const auto rounded = canon::jcs(bytes, Ints::rounded);
  if (has_bytes(value))
    return require(rounded.error().status == Status::jcs_bytes, "RFC 8785 refuses bytes");
  require(rounded && *rounded == reference::jcs(value), "RFC 8785 of bytes is the reference's");
  const auto unrounded = canon::jcs(bytes);
  require(has_inexact_int(value) ? unrounded.error().status == Status::jcs_inexact_int
                                 : unrounded && *unrounded == *rounded,
          "RFC 8785 of bytes refuses exactly the inexact ints");
}

void jcs(Bytes input) {
  const std::string_view text = as_chars(input);
  const Result<std::string> rounded = jcs_text(text, Ints::rounded);
  const Result<std::string> unrounded = jcs_text(text);
  with_each_kernel([&] {
    const auto again = used_context().jcs_text(text, Ints::rounded);
    require(rounded ? again && *again == *rounded : again.error() == rounded.error(),
            "every kernel gives the same RFC 8785");
    require(!again || *used_context().jcs_text(*again) == *rounded,
            "RFC 8785 reads back to itself");
  });
  require(!unrounded || (rounded && *rounded == *unrounded), "rounding changes no accepted text");
  if (!unrounded) check_explanation(unrounded.error(), input);

  const std::optional<reference::Json> json = reference::read_json(text);
  if (!json) {
    // simdjson refuses an integer past 64 bits, and so does the Canon reading.
    return require(!rounded || !from_text(text), "RFC 8785 refuses what is not JSON");
  }
  if (!has_canon_shape(json->root)) return require(!rounded, "RFC 8785 refuses repeats and depth");
  require(rounded && *rounded == reference::jcs(json->root), "RFC 8785 of text is the reference's");
  require(json->has_huge_int || !unrounded == has_inexact_int(json->root),
          "RFC 8785 of text refuses exactly the inexact ints");
  if (is_canon_value(*json)) check_jcs_of_bytes(json->root, exact(reference::encode(json->root)));
}

void matrix(Bytes input) { check_integer_form(Form::matrix, input); }

void tuf(Bytes input) { check_integer_form(Form::tuf, input); }

}  // namespace canon::fuzz
