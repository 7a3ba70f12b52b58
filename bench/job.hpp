// One implementation of one operation, ready to be timed on one input.
#pragma once

#include <benchmark/benchmark.h>
#include <canon/value.hpp>

#include <memory>

#include "input.hpp"

namespace bench {

struct Job {
  std::function<void()> run;  // on every document
  // What it makes of one document, in a form that the other implementation must equal.
  std::function<std::string(std::size_t)> result;
};

// Flattened, so that no side's speed hangs on the compiler's budget for inlining in a large file.
template <class Step>
[[gnu::flatten]] void run_steps(Step& step, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) benchmark::DoNotOptimize(step(index));
}

// `step(index)` does the work on one document, and keeps its scratch memory from call to call.
// `comparable` turns what it returns into the job's result, and is not timed.
template <class Step, class Comparable>
Job make_job(const Input& input, Step step, const Comparable& comparable) {
  const auto shared = std::make_shared<Step>(std::move(step));
  const auto run = [shared, count = input.text.count()] { run_steps(*shared, count); };
  return {run, [shared, comparable = auto(comparable)](std::size_t index) {
            return std::string(comparable((*shared)(index)));
          }};
}

inline constexpr auto kAsIs = [](std::string_view output) { return std::string(output); };
inline constexpr auto kVerdict = [](bool accepted) {
  if (!accepted) throw std::runtime_error("a valid document was refused");
  return "accepted";
};

// Forms in which outputs of different formats compare. `value_of_text` tells 1 from 1.0; the other
// two, which are RFC 8785, do not, since msgpack-cxx packs 1.0 as 1.
std::string value_of_text(std::string_view text);
std::string loose_value_of_text(std::string_view text);
std::string loose_value_of_bytes(std::string_view bytes);

// `make(index)` for each document.
template <class Make>
auto for_documents(const Input& input, Make make) {
  std::vector<decltype(make(0))> made;
  made.reserve(input.text.count());
  for (std::size_t index = 0; index < input.text.count(); ++index) made.push_back(make(index));
  return made;
}

// One call to a writer. Both writers replay the same list, with keys in the order of the text.
struct Call {
  enum class To : std::uint8_t {
    null,
    boolean,
    integer,
    floating,
    string,
    key,
    begin_array,
    end_array,
    begin_map,
    end_map
  };
  To to;
  std::uint32_t size = 0;  // of a string or key; the count where an array or map begins
  union {
    std::int64_t integer = 0;
    double floating;
    const char* chars;
  };
};

struct Calls {
  std::vector<std::vector<Call>> documents;
  std::vector<char> strings;
};

Calls calls_that_write(const Input& input);

namespace ours {
Job from_text(const Input& input);
Job hash_text(const Input& input);
Job hash_many(const Input& input);
Job hash_on_two_threads(const Input& input);
Job check(const Input& input);
Job to_text(const Input& input);
Job jcs(const Input& input);
Job exact_jcs(const Input& input);
Job matrix(const Input& input);
Job tuf(const Input& input);
Job jcs_less_signature(const Input& input);
Job jcs_with_signature(const Input& input);
Job decode(const Input& input);
Job encode_decoded(const Input& input);
Job encode_built(const Input& input);
Job write(const Input& input);
Job write_in_c(const Input& input);
Job write_structs(const Input& input);
Job read_structs(const Input& input);
Job diff(const Input& input);
Job get(const Input& input);
Job without(const Input& input);
Job without_many(const Input& input);
Job check_two(const Input& input);
}  // namespace ours

namespace baseline {
std::string simdjson_version();
std::string simdjson_kernel();
Job parse_and_sort(const Input& input);
Job parse_sort_and_hash(const Input& input);
Job sha256_alone(const Input& input);
Job minify(const Input& input);
Job parse_and_minify(const Input& input);

std::string msgpack_cxx_version();
Job walk(const Input& input);
Job unpack(const Input& input);
Job pack_tree(const Input& input);
Job pack_calls(const Input& input);
Job pack_structs(const Input& input);
Job unpack_structs(const Input& input);
}  // namespace baseline

}  // namespace bench
