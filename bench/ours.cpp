// libcanon's side of each operation, on the shared library: in C++ for Writer, Value and structs,
// and otherwise through the C API.
#include <canon/canon.h>
#include <canon/canon.hpp>

#include <format>

#include "derived.hpp"
#include "order.hpp"

namespace bench {

std::string value_of_text(std::string_view text) {
  return std::string(canon::as_chars(*canon::from_text(text)));
}
std::string loose_value_of_text(std::string_view text) {
  return *canon::jcs_text(text, canon::Ints::rounded);
}
std::string loose_value_of_bytes(std::string_view bytes) {
  return *canon::jcs(canon::as_bytes(bytes), canon::Ints::rounded);
}

namespace ours {
namespace {

auto new_context() {
  return std::shared_ptr<canon_context>(canon_context_new(), canon_context_free);
}

void require(canon_status status) {
  if (status != CANON_OK) throw canon::Exception({static_cast<canon::Status>(status)});
}

std::string_view chars(canon_bytes bytes) { return canon::as_chars({bytes.data, bytes.size}); }

canon_view view_of(std::string_view bytes) {
  canon_view view;
  require(canon_view_of(bytes.data(), bytes.size(), &view, nullptr));
  return view;
}

// For canon_from_text and the functions like it.
template <auto Convert>
auto converter(const Documents& documents, std::uint32_t flags) {
  return [&documents, flags, context = new_context()](std::size_t index) {
    const std::string_view document = documents[index];
    canon_bytes out;
    require(Convert(context.get(), document.data(), document.size(), flags, &out, nullptr));
    return chars(out);
  };
}

using SharedPaths = std::shared_ptr<canon_paths>;

SharedPaths compiled(const char* path) {
  canon_paths* paths = nullptr;
  require(canon_paths_compile(&path, 1, &paths, nullptr));
  return {paths, canon_paths_free};
}

auto converter_without(const Documents& documents, std::uint32_t flags, const char* path) {
  return [&documents, flags, paths = compiled(path), context = new_context()](std::size_t index) {
    const std::string_view document = documents[index];
    const canon_options options{flags, 1, paths.get()};
    canon_bytes out;
    require(
        canon_convert(context.get(), document.data(), document.size(), &options, &out, nullptr));
    return chars(out);
  };
}

// TUF leaves control characters raw, and so is JSON only once they are escaped.
std::string value_of_form(std::string_view text) {
  std::string json;
  for (const unsigned char c : text) {
    if (c < ' ') {
      json += std::format("\\u{:04x}", c);
    } else {
      json += static_cast<char>(c);
    }
  }
  return value_of_text(json);
}

Job in_form(const Input& input, std::uint32_t form) {
  return make_job(input, converter<canon_format>(input.text, form), value_of_form);
}

template <class T>
Job encode_each(const Input& input, std::vector<T> documents) {
  auto step = [all = std::move(documents), writer = canon::Writer()](std::size_t index) mutable {
    writer.reset();
    return canon::as_chars(writer.value(all[index]).finish()->bytes());
  };
  return make_job(input, std::move(step), loose_value_of_bytes);
}

canon::Value decoded(std::string_view bytes) { return *canon::decode(canon::as_bytes(bytes)); }

// Makes the value that starts at `next` as a program would, by edits, and steps past it.
canon::Value built(const Call*& next) {
  const Call& call = *next++;
  canon::Value tree;
  switch (call.to) {
    case Call::To::boolean: return call.integer != 0;
    case Call::To::integer: return call.integer;
    case Call::To::floating: return call.floating;
    case Call::To::string: return std::string_view(call.chars, call.size);
    case Call::To::begin_array:
      tree = canon::Value::array();
      while (next->to != Call::To::end_array) tree.push_back(built(next));
      break;
    case Call::To::begin_map:
      tree = canon::Value::map();
      while (next->to != Call::To::end_map) {
        const Call& key = *next++;
        tree[std::string_view(key.chars, key.size)] = built(next);
      }
      break;
    default: return nullptr;
  }
  ++next;
  return tree;
}

void replay(const Call& call, canon_writer* writer) {
  switch (call.to) {
    case Call::To::null: canon_write_null(writer); break;
    case Call::To::boolean: canon_write_bool(writer, call.integer != 0); break;
    case Call::To::integer: canon_write_int(writer, call.integer); break;
    case Call::To::floating: canon_write_float(writer, call.floating); break;
    case Call::To::string: canon_write_string(writer, call.chars, call.size); break;
    case Call::To::key: canon_write_key(writer, call.chars, call.size); break;
    case Call::To::begin_array: canon_write_begin_array(writer); break;
    case Call::To::end_array: canon_write_end_array(writer); break;
    case Call::To::begin_map: canon_write_begin_map(writer); break;
    case Call::To::end_map: canon_write_end_map(writer); break;
  }
}

void replay(const Call& call, canon::Writer& writer) {
  switch (call.to) {
    case Call::To::null: writer.null(); break;
    case Call::To::boolean: writer.boolean(call.integer != 0); break;
    case Call::To::integer: writer.integer(call.integer); break;
    case Call::To::floating: writer.floating(call.floating); break;
    case Call::To::string: writer.string({call.chars, call.size}); break;
    case Call::To::key: writer.key({call.chars, call.size}); break;
    case Call::To::begin_array: writer.begin_array(); break;
    case Call::To::end_array: writer.end_array(); break;
    case Call::To::begin_map: writer.begin_map(); break;
    case Call::To::end_map: writer.end_map(); break;
  }
}

// The document with its very last value changed, which is the farthest to look for.
struct Edited {
  std::string bytes;
  std::string path;
};

Edited edited(const Input& input) {
  canon::Value tree = decoded(input.bytes[0]);
  canon::Value* last = &tree;
  while (const std::size_t count = last->count().value_or(0)) {
    if (last->kind() == canon::Kind::array) {
      last = &(*last)[count - 1];
    } else {
      std::string key;
      for (const canon::Value::Member member : *last->entries()) key = member.key;
      last = &(*last)[key];
    }
  }
  *last = canon::Value::bytes({});  // no JSON has it
  const canon::Buffer bytes = *canon::encode(tree);
  const auto changes =
      *canon::diff(*canon::view(canon::as_bytes(input.bytes[0])), *canon::view(bytes));
  return {std::string(canon::as_chars(bytes)), changes.at(0).path};
}

}  // namespace

Job from_text(const Input& input) {
  return make_job(input, converter<canon_from_text>(input.text, 0), kAsIs);
}

Job to_text(const Input& input) {
  return make_job(input, converter<canon_to_text>(input.bytes, 0), value_of_text);
}

Job jcs(const Input& input) {
  return make_job(input, converter<canon_format>(input.text, CANON_JCS | CANON_ROUND_INTS), kAsIs);
}

Job exact_jcs(const Input& input) { return in_form(input, CANON_JCS); }
Job matrix(const Input& input) { return in_form(input, CANON_MATRIX); }
Job tuf(const Input& input) { return in_form(input, CANON_TUF); }

Job jcs_less_signature(const Input& input) {
  return make_job(input, converter_without(input.text, CANON_JCS | CANON_ROUND_INTS, "$.signature"),
                  kAsIs);
}

// It is timed on the signed text, and says what the unsigned one gives.
Job jcs_with_signature(const Input& input) {
  return {jcs(input).run, [&input](std::size_t index) {
            return loose_value_of_text(less_signature(input.text[index]));
          }};
}

Job hash_text(const Input& input) {
  auto step = [&input, context = new_context(), digest = canon::Digest()](std::size_t i) mutable {
    const std::string_view text = input.text[i];
    require(
        canon_hash_text(context.get(), text.data(), text.size(), 0, digest.bytes.data(), nullptr));
    return canon::as_chars(digest.bytes);
  };
  return make_job(input, step, kAsIs);
}

Job hash_many(const Input& input) {
  const auto texts = for_documents(input, [&](std::size_t index) {
    return canon_bytes{canon::as_bytes(input.text[index]).data(), input.text[index].size()};
  });
  const auto digests = std::make_shared<canon::Digest[]>(texts.size());
  const auto run = [texts, digests, context = new_context()] {
    require(canon_digest_many(context.get(), texts.data(), texts.size(), nullptr,
                              reinterpret_cast<std::uint8_t*>(digests.get()), nullptr, nullptr));
  };
  run();
  return {run, [digests](std::size_t index) {
            return std::string(canon::as_chars(digests.get()[index].bytes));
          }};
}

Job hash_on_two_threads(const Input& input) {
  auto step = [&input, context = new_context(), digest = canon::Digest()](std::size_t i) mutable {
    const canon_options options{0, 2, nullptr};
    const std::string_view text = input.text[i];
    require(canon_digest(context.get(), text.data(), text.size(), &options, digest.bytes.data(),
                         nullptr));
    return canon::as_chars(digest.bytes);
  };
  return make_job(input, step, kAsIs);
}

Job check(const Input& input) {
  const auto step = [&input](std::size_t index) {
    return canon_check(input.bytes[index].data(), input.bytes[index].size(), nullptr) == CANON_OK;
  };
  return make_job(input, step, kVerdict);
}

Job decode(const Input& input) {
  return make_job(
      input, [&input](std::size_t index) { return decoded(input.bytes[index]); },
      [](const canon::Value& tree) {
        return loose_value_of_bytes(canon::as_chars(*canon::encode(tree)));
      });
}

Job encode_decoded(const Input& input) {
  return encode_each(
      input, for_documents(input, [&](std::size_t index) { return decoded(input.bytes[index]); }));
}

Job encode_built(const Input& input) {
  const Calls calls = calls_that_write(input);
  return encode_each(input, for_documents(input, [&](std::size_t index) {
                       const Call* next = calls.documents[index].data();
                       return built(next);
                     }));
}

Job write(const Input& input) {
  auto step = [writer = canon::Writer(),
               calls = calls_that_write(input)](std::size_t index) mutable {
    writer.reset();
    for (const Call& call : calls.documents[index]) replay(call, writer);
    return canon::as_chars(writer.finish()->bytes());
  };
  return make_job(input, std::move(step), loose_value_of_bytes);
}

Job write_in_c(const Input& input) {
  const std::shared_ptr<canon_writer> owner(canon_writer_new(), canon_writer_free);
  auto step = [owner, calls = calls_that_write(input)](std::size_t index) {
    canon_writer* const writer = owner.get();
    canon_writer_reset(writer);
    for (const Call& call : calls.documents[index]) replay(call, writer);
    canon_bytes out;
    require(canon_writer_finish(writer, &out));
    return chars(out);
  };
  return make_job(input, std::move(step), loose_value_of_bytes);
}

Job write_structs(const Input& input) {
  return with_orders(input, [&](auto orders) { return encode_each(input, std::move(orders)); });
}

Job read_structs(const Input& input) {
  return reading_orders(input, [&input]<class T>(std::size_t index, std::type_identity<T>) {
    return *canon::decode<T>(canon::as_bytes(input.bytes[index]));
  });
}

Job diff(const Input& input) {
  const auto step = [&input, other = edited(input), context = new_context()](std::size_t) {
    const canon_view before = view_of(input.bytes[0]);
    const canon_view after = view_of(other.bytes);
    const canon_change* changes = nullptr;
    std::size_t count = 0;
    require(canon_diff(context.get(), &before, &after, &changes, &count));
    return count == 1;
  };
  return make_job(input, step, kVerdict);
}

Job check_two(const Input& input) {
  const auto step = [&input, other = edited(input)](std::size_t) {
    return canon_check(input.bytes[0].data(), input.bytes[0].size(), nullptr) == CANON_OK &&
           canon_check(other.bytes.data(), other.bytes.size(), nullptr) == CANON_OK;
  };
  return make_job(input, step, kVerdict);
}

Job get(const Input& input) {
  const auto step = [&input, paths = compiled(edited(input).path.c_str()),
                     context = new_context()](std::size_t) {
    const std::string_view bytes = input.bytes[0];
    const canon_view* found = nullptr;
    std::size_t count = 0;
    require(canon_select(context.get(), bytes.data(), bytes.size(), paths.get(), &found, &count,
                         nullptr));
    return count == 1 && found->offset + found->size == bytes.size();
  };
  return make_job(input, step, kVerdict);
}

Job without(const Input& input) {
  const auto step =
      converter_without(input.bytes, CANON_FROM_BYTES | CANON_TO_BYTES, edited(input).path.c_str());
  return make_job(input, step, [&input](std::string_view left) {
    return kVerdict(left.size() < input.bytes[0].size());
  });
}

// The paths are spread over the whole document, and compiling them is timed too.
Job without_many(const Input& input) {
  const auto all = std::make_shared<std::vector<std::string>>(paths_of_scalars(input.bytes[0]));
  std::vector<const char*> paths(kManyPaths);
  for (std::size_t index = 0; index < kManyPaths; ++index) {
    paths[index] = (*all)[index * all->size() / kManyPaths].c_str();
  }
  const auto step = [&input, all, paths, context = new_context()](std::size_t) {
    const std::string_view bytes = input.bytes[0];
    canon_bytes out;
    require(canon_without(context.get(), bytes.data(), bytes.size(), paths.data(), paths.size(),
                          &out, nullptr));
    return chars(out);
  };
  return make_job(input, step, [all](std::string_view left) {
    return kVerdict(paths_of_scalars(left).size() + kManyPaths == all->size());
  });
}

}  // namespace ours
}  // namespace bench
