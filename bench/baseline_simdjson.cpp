// The baselines that are built from simdjson and libcrypto.
// SHA256_Init and its kin are deprecated, and the fastest way in.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <endian.h>
#include <openssl/sha.h>
#include <simdjson.h>

#include <bit>

#include "job.hpp"

namespace bench {
namespace {

namespace dom = simdjson::dom;
using Type = dom::element_type;

dom::element parse(dom::parser& parser, std::string_view padded) {
  return parser.parse(padded.data(), padded.size(), /*realloc_if_needed=*/false);
}

// simdjson's own count stops at 24 bits.
template <class Container>
std::size_t count_of(Container container) {
  if (container.size() < 0xffffff) return container.size();
  std::size_t count = 0;
  for (auto child = container.begin(); child != container.end(); ++child) ++count;
  return count;
}

// Text to Canon bytes by way of simdjson's DOM. It shares no code with libcanon.
class SortingEncoder {
 public:
  std::string_view encode(std::string_view text) {
    // `1e0` is the text that grows most.
    out_.resize(std::max(out_.size(), 3 * text.size() + kShortString));
    return {out_.data(), write(parse(parser_, text), out_.data())};
  }

 private:
  enum Tag : char { kNull, kFalse, kTrue, kInt, kFloat, kBytes, kString, kArray, kMap };
  // simdjson pads its strings, so this much can be read from any of them.
  static constexpr std::size_t kShortString = 32;

  struct Member {
    std::uint64_t prefix;  // the key's first bytes, which settle most comparisons
    std::string_view key;
    dom::element value;

    bool operator<(const Member& other) const {
      return prefix != other.prefix ? prefix < other.prefix : key < other.key;
    }
  };

  static std::uint64_t prefix_of(std::string_view key) {
    std::uint64_t word = 0;
    std::memcpy(&word, key.data(), sizeof word);
    return be64toh(word) & (key.size() < 8 ? ~(~0ULL >> 8 * key.size()) : ~0ULL);
  }

  static char* write_varint(std::uint64_t number, char* out) {
    for (; number >= 0x80; number >>= 7) *out++ = static_cast<char>(number | 0x80);
    *out++ = static_cast<char>(number);
    return out;
  }

  static char* write_string(std::string_view text, char* out) {
    out = write_varint(text.size(), out);
    if (text.size() <= kShortString) {
      std::memcpy(out, text.data(), kShortString);
    } else {
      std::memcpy(out, text.data(), text.size());
    }
    return out + text.size();
  }

  [[gnu::always_inline]] char* write(dom::element value, char* out) {
    switch (value.type()) {
      case Type::NULL_VALUE: *out = kNull; return out + 1;
      case Type::BOOL: *out = value.get_bool().value_unsafe() ? kTrue : kFalse; return out + 1;
      case Type::INT64: {
        const std::int64_t number = value.get_int64().value_unsafe();
        *out = kInt;
        return write_varint(static_cast<std::uint64_t>(number) << 1 ^ number >> 63, out + 1);
      }
      case Type::DOUBLE: {
        const auto bits = std::bit_cast<std::uint64_t>(value.get_double().value_unsafe());
        if (bits == 1ULL << 63) throw std::runtime_error("negative zero");
        const std::uint64_t big_endian = htobe64(bits);
        *out = kFloat;
        std::memcpy(out + 1, &big_endian, sizeof big_endian);
        return out + 9;
      }
      case Type::STRING:
        *out = kString;
        return write_string(value.get_string().value_unsafe(), out + 1);
      case Type::ARRAY: return write_array(value.get_array().value_unsafe(), out);
      case Type::OBJECT: return write_map(value.get_object().value_unsafe(), out);
      default: throw std::runtime_error("integer out of range");
    }
  }

  char* write_array(dom::array items, char* out) {
    *out = kArray;
    out = write_varint(count_of(items), out + 1);
    for (const dom::element item : items) out = write(item, out);
    return out;
  }

  char* write_map(dom::object object, char* out) {
    const std::size_t first = stack_.size();
    for (const auto [key, value] : object) stack_.push_back({prefix_of(key), key, value});
    const std::size_t last = stack_.size();
    const auto begin = stack_.begin() + first;
    const auto not_ascending = [](const Member& a, const Member& b) { return !(a < b); };
    if (std::adjacent_find(begin, stack_.end(), not_ascending) != stack_.end()) {
      std::sort(begin, stack_.end());
      if (std::adjacent_find(begin, stack_.end(), not_ascending) != stack_.end()) {
        throw std::runtime_error("duplicate key");
      }
    }
    *out = kMap;
    out = write_varint(last - first, out + 1);
    for (std::size_t index = first; index < last; ++index) {
      out = write(stack_[index].value, write_string(stack_[index].key, out));
    }
    stack_.resize(first);
    return out;
  }

  dom::parser parser_;
  std::vector<Member> stack_;
  std::vector<char> out_;
};

class Sha256 {
 public:
  std::string_view of(std::string_view bytes) {
    SHA256_CTX state;
    SHA256_Init(&state);
    SHA256_Update(&state, bytes.data(), bytes.size());
    SHA256_Final(digest_.data(), &state);
    return canon::as_chars(digest_);
  }

 private:
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> digest_{};
};

// What simdjson::minify does, less the buffer and the string that it allocates on each call.
class Minifier {
 public:
  std::string_view of(dom::element value) {
    builder_->clear();
    builder_->append(value);
    return builder_->str();
  }

 private:
  using Builder = simdjson::internal::string_builder<>;
  std::unique_ptr<Builder> builder_ = std::make_unique<Builder>();
};

void record(dom::element value, std::vector<Call>& calls, std::vector<char>& strings) {
  const auto add = [&](Call::To to, std::size_t size = 0) -> Call& {
    Call& call = calls.emplace_back();
    call.to = to;
    call.size = static_cast<std::uint32_t>(size);
    return call;
  };
  const auto add_text = [&](Call::To to, std::string_view text) {
    add(to, text.size()).chars = strings.data() + strings.size();
    strings.insert(strings.end(), text.begin(), text.end());
  };
  switch (value.type()) {
    case Type::NULL_VALUE: add(Call::To::null); break;
    case Type::BOOL: add(Call::To::boolean).integer = static_cast<bool>(value); break;
    case Type::DOUBLE: add(Call::To::floating).floating = static_cast<double>(value); break;
    case Type::STRING: add_text(Call::To::string, value); break;
    case Type::ARRAY:
      add(Call::To::begin_array, count_of(dom::array(value)));
      for (const dom::element item : dom::array(value)) record(item, calls, strings);
      add(Call::To::end_array);
      break;
    case Type::OBJECT:
      add(Call::To::begin_map, count_of(dom::object(value)));
      for (const auto [key, child] : dom::object(value)) {
        add_text(Call::To::key, key);
        record(child, calls, strings);
      }
      add(Call::To::end_map);
      break;
    default: add(Call::To::integer).integer = static_cast<std::int64_t>(value);
  }
}

}  // namespace

Calls calls_that_write(const Input& input) {
  Calls calls;
  calls.strings.reserve(input.text.total_size());  // so that it never moves
  dom::parser parser;
  calls.documents = for_documents(input, [&](std::size_t index) {
    std::vector<Call> document;
    record(parse(parser, input.text[index]), document, calls.strings);
    return document;
  });
  return calls;
}

namespace baseline {

std::string simdjson_version() {
  return std::to_string(simdjson::SIMDJSON_VERSION_MAJOR) + '.' +
         std::to_string(simdjson::SIMDJSON_VERSION_MINOR) + '.' +
         std::to_string(simdjson::SIMDJSON_VERSION_REVISION);
}

std::string simdjson_kernel() {
  // Set, not read, so that SIMDJSON_FORCE_IMPLEMENTATION cannot slow the baseline down.
  const auto* best = simdjson::get_available_implementations().detect_best_supported();
  simdjson::get_active_implementation() = best;
  return std::string(best->name());
}

Job parse_and_sort(const Input& input) {
  auto step = [&input, encoder = SortingEncoder()](std::size_t index) mutable {
    return encoder.encode(input.text[index]);
  };
  return make_job(input, std::move(step), kAsIs);
}

Job parse_sort_and_hash(const Input& input) {
  auto step = [&input, encoder = SortingEncoder(), sha256 = Sha256()](std::size_t index) mutable {
    return sha256.of(encoder.encode(input.text[index]));
  };
  return make_job(input, std::move(step), kAsIs);
}

Job sha256_alone(const Input& input) {
  auto step = [&input, sha256 = Sha256()](std::size_t index) mutable {
    return sha256.of(input.bytes[index]);
  };
  return make_job(input, step, kAsIs);
}

Job minify(const Input& input) {
  dom::parser parser;
  auto parsed = for_documents(input, [&](std::size_t index) {
    const std::string_view text = input.text[index];
    dom::document document;
    parser.parse_into_document(document, text.data(), text.size(), false).value();
    return document;
  });
  auto step = [all = std::move(parsed), minifier = Minifier()](std::size_t index) mutable {
    return minifier.of(all[index].root());
  };
  return make_job(input, std::move(step), value_of_text);
}

Job parse_and_minify(const Input& input) {
  auto step = [&input, parser = dom::parser(), minifier = Minifier()](std::size_t index) mutable {
    return minifier.of(parse(parser, input.text[index]));
  };
  return make_job(input, std::move(step), loose_value_of_text);
}

}  // namespace baseline
}  // namespace bench
