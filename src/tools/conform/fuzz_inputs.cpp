#include "tools/conform/fuzz_inputs.hpp"

#include <canon/convert.hpp>
#include <canon/writer.hpp>

#include <format>

#include "tools/conform/json_sample.hpp"
#include "tools/conform/mutator.hpp"

namespace canon::conform {
namespace {

void begin_vector(Writer& out, std::uint64_t seed, std::uint64_t index) {
  out.begin_map().key("id").string(std::format("fuzz-{}-{}", seed, index));
  out.key("rule").string("fuzz").key("description").string("a divergence from libcanon");
}

Buffer end_vector(Writer& out) {
  const Bytes vector = out.end_map().finish()->bytes();
  return {vector.begin(), vector.end()};
}

class CanonInputs final : public FuzzInputs {
 public:
  explicit CanonInputs(std::uint64_t seed) : seed_(seed), mutator_(seed) {}

  Buffer vector(std::uint64_t index) override { return vector_of(mutator_.input(index), index); }

  Buffer shrunk(std::uint64_t index, const Test& fails, std::size_t most_tries) override {
    const auto still_fails = [&](Bytes input) { return fails(vector_of(input, index)); };
    return vector_of(shrink(mutator_.input(index), still_fails, most_tries), index);
  }

 private:
  [[nodiscard]] Buffer vector_of(Bytes input, std::uint64_t index) const {
    Writer out;
    begin_vector(out, seed_, index);
    out.key("hex").string(hex(input));
    if (const auto normal = to_text(input)) {
      out.key("text").string(*normal).key("normal").string(*normal);
      out.key("hash").string(hash(input)->hex());
    } else {
      out.key("error").string(name(normal.error().status));
      out.key("offset").integer(normal.error().offset);
    }
    return end_vector(out);
  }

  std::uint64_t seed_;
  Mutator mutator_;
};

class JsonInputs final : public FuzzInputs {
 public:
  JsonInputs(Form form, Level level, std::uint64_t seed)
      : form_(form), level_(level), seed_(seed) {}

  Buffer vector(std::uint64_t index) override { return vector_of(sample(index), index); }

  Buffer shrunk(std::uint64_t index, const Test& fails, std::size_t most_tries) override {
    JsonSample input = sample(index);
    const auto still_fails = [&](const JsonSample& smaller) {
      return level_of(smaller) <= level_ && fails(vector_of(smaller, index));
    };
    input.shrink(still_fails, most_tries);
    return vector_of(input, index);
  }

 private:
  using Validity = JsonSample::Validity;

  [[nodiscard]] Result<std::string> formatted(const JsonSample& input) const {
    return format_text(input.text(true), {.form = form_, .ints = Ints::rounded});
  }

  // Of two members with one key a parser may keep either, so a repeat outranks a forbidden value.
  [[nodiscard]] Level level_of(const JsonSample& input) const {
    const Validity validity = input.worst_validity();
    if (validity == Validity::not_json) return Level::strict;
    if (const auto output = formatted(input);
        !output && output.error().status == Status::text_duplicate_key) {
      return Level::strict;
    }
    return validity == Validity::forbidden_value ? Level::refusal : Level::output;
  }

  [[nodiscard]] JsonSample sample(std::uint64_t index) const {
    for (Random random(Random(Random(seed_).bits() + index).bits());;) {
      if (JsonSample input = JsonSample::make(form_, random); level_of(input) <= level_) {
        return input;
      }
    }
  }

  [[nodiscard]] Buffer vector_of(const JsonSample& input, std::uint64_t index) const {
    const Level level = level_of(input);
    const std::string text = input.text();
    Writer out;
    begin_vector(out, seed_, index);
    out.key("form").string(name(form_)).key("level").string(name(level));
    if (Writer is_utf8; is_utf8.string(text).finish()) {
      out.key("text").string(text);
    } else {
      out.key("text_hex").string(hex(as_bytes(text)));
    }
    if (level == Level::output) {
      out.key("output").string(*formatted(input));
      if (input.worst_validity() == Validity::may_be_refused) out.key("may_refuse").boolean(true);
    }
    return end_vector(out);
  }

  Form form_;
  Level level_;
  std::uint64_t seed_;
};

}  // namespace

std::unique_ptr<FuzzInputs> FuzzInputs::make(Form form, Level level, std::uint64_t seed) {
  if (form == Form::canon) return std::make_unique<CanonInputs>(seed);
  return std::make_unique<JsonInputs>(form, level, seed);
}

}  // namespace canon::conform
