// What an operation makes of an input before it is timed; nothing, where the input does not suit
// it.
#pragma once

#include <optional>

#include "input.hpp"

namespace bench {

using Derived = std::optional<Input>;

// The records inside a real file: the maps in the array or map that holds the most of them.
Derived records_inside(const Input& input);

Derived as_it_is(const Input& input);
Derived if_orders(const Input& input);
Derived if_records(const Input& input);
Derived if_one_container(const Input& input);

// One document of 10 MB or more: a smaller one is repeated in an array.
Derived enlarged(const Input& input);

// Each number is cut down to an integer that every form accepts.
Derived with_small_integers(const Input& input);

// Each document, which must be a map, gets a last entry "signature" as long as Ed25519's in base64.
Derived with_signature(const Input& input);
std::string less_signature(std::string_view signed_text);

inline constexpr std::size_t kManyPaths = 40'000;
// A generated table that has that many values.
Derived if_many_values(const Input& input);
// The path of every value that is no array or map.
std::vector<std::string> paths_of_scalars(std::string_view bytes);

}  // namespace bench
