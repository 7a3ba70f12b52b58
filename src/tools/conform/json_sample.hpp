// Random JSON texts for fuzzing a form, kept as trees so that it is known what the form's rules ask
// of each, and so that it stays known while one is shrunk.
#pragma once

#include <canon/options.hpp>

#include <functional>
#include <string>
#include <vector>

#include "tools/conform/random.hpp"

namespace canon::conform {

struct JsonSample {
  enum class Kind : std::uint8_t { scalar, character, string, member, array, object };
  // From best to worst. See the levels and the rules "Left open" in spec/forms.md.
  enum class Validity : std::uint8_t { valid, may_be_refused, forbidden_value, not_json };

  Kind kind = Kind::scalar;
  std::string token{};  // of a scalar or character; otherwise the white space beside each part
  Validity validity = Validity::valid;  // of the token
  std::vector<JsonSample> parts{};

  // An array or object with at most one token that must be refused. It may repeat a key.
  static JsonSample make(Form form, Random& random);

  [[nodiscard]] Validity worst_validity() const;
  // If `mended`, with "0" for the token that must be refused.
  [[nodiscard]] std::string text(bool mended = false) const;

  // Drops and simplifies parts for as long as it still `fails`, in at most `most_tries` calls.
  void shrink(const std::function<bool(const JsonSample&)>& fails, std::size_t most_tries);
};

}  // namespace canon::conform
