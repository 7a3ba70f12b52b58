#include "targets.hpp"

#include "checks.hpp"
#include "examiner.hpp"
#include "generate.hpp"
#include "jsonpath.hpp"
#include "reference.hpp"

namespace canon::fuzz {

using reference::Node;
using reference::Type;

namespace {

bool has_bytes_value(Bytes document) {
  return !visit_tokens(document, [](const Token& token) { return token.kind != Kind::bytes; });
}

void write(Writer& writer, const Node& node, Choices& choices) {
  if (!node.is_container() || choices.one_in(16)) {
    if (node.type == Type::string) {
      writer.string(node.content);
    } else {
      const Buffer bytes = exact(reference::encode(node));
      choices.one_in(2) ? writer.value(*view(bytes)) : writer.value(*decode(bytes));
    }
  } else if (node.type == Type::array) {
    writer.begin_array();
    for (const Node& item : node.children) write(writer, item, choices);
    writer.end_array();
  } else {
    writer.begin_map();
    for (const std::size_t index : choices.shuffled(node.keys.size())) {
      write(writer.key(node.keys[index]), node.children[index], choices);
    }
    writer.end_map();
  }
}

void check_diff(const Node& a, const Node& b) {
  const Buffer before = exact(reference::encode(a));
  const Buffer after = exact(reference::encode(b));
  const std::vector<reference::Change> expected = reference::diff(a, b);
  const auto encoded = [](const std::optional<View>& side) {
    return side ? std::string(as_chars(side->bytes())) : "";
  };
  with_each_kernel([&] {
    std::vector<reference::Change> found;
    for (const Change& change : *diff(*view(before), *view(after))) {
      const std::optional<reference::Path> path = reference::read_path(change.path);
      require(path.has_value(), "a change has a well-formed path");
      found.push_back({*path, encoded(change.before), encoded(change.after)});
    }
    require(found == expected, "the diff is the reference's");
  });
}

constexpr std::string_view kTellingInText = "\"\\,:[]{}.e-0ab \xc2";

// A few paths that lead somewhere in the value.
std::vector<Buffer> any_paths(const Node& root, Choices& choices) {
  std::vector<Buffer> paths(1 + choices.below(3));
  for (Buffer& path : paths) {
    std::string text = "$";
    const Node* node = &root;
    for (std::size_t steps = 1 + choices.below(3); steps > 0 && !node->children.empty(); --steps) {
      const std::size_t child = choices.below(node->children.size());
      const std::string own =
          node->type == Type::map
              ? reference::jcs({.type = Type::string, .content = node->keys[child]})
          : choices.one_in(2) ? std::to_string(child)
                              : "-" + std::to_string(node->children.size() - child);
      const std::array<std::string, 8> selectors{own, own,    own,    own,
                                                 "*", "1::2", "::-1", "1," + own + ",0"};
      text += (choices.one_in(8) ? "..[" : "[") + choices.pick(selectors) + "]";
      node = &node->children[child];
    }
    path = exact(text);
  }
  return paths;
}

Buffer damaged(std::string_view original, std::string_view telling, Choices& choices) {
  Buffer bytes = exact(original);
  const std::size_t at = choices.below(bytes.size());
  if (choices.one_in(4)) return exact(original.substr(0, at));
  const auto flipped = static_cast<char>(original[at] ^ 1 << choices.below(8));
  bytes[at] = choices.one_in(2) ? choices.pick(telling) : flipped;
  return bytes;
}

}  // namespace

void decoder(Bytes input) {
  static Examiner examiner;
  const Error error = check(input).error();
  with_each_kernel([&] {
    examiner.examine(input);
    require(visit_tokens(input, [](const Token&) { return true; }).error() == error &&
                hash(input).error() == error && fingerprint(input).error() == error,
            "visiting and hashing agree with check");
    const auto pretty = used_context().to_text(input, Layout::pretty);
    require(pretty.error() == error, "printing agrees with check");
    require(!pretty || holds(used_context().from_text(*pretty), as_chars(input)),
            "pretty text encodes to the same bytes");
  });
  if (error.status != Status::ok) check_explanation(error, input);
}

void text(Bytes input) {
  const std::string_view text = as_chars(input);
  std::optional<Result<Buffer>> portable;
  with_each_kernel([&] {
    Context fresh;
    if (!portable) {
      const Lookup made = fresh.from_text(text);
      portable = made ? Result<Buffer>(exact(as_chars(made->bytes()))) : made.error();
    }
    for (Context* context : {&fresh, &used_context()}) {
      const Lookup made = context->from_text(text);
      require(*portable ? holds(made, as_chars(**portable)) : made.error() == portable->error(),
              "every kernel and context reads text as a new portable one does");
    }
    const Result<Digest> digest = fresh.hash_text(text);
    require(digest.error() == portable->error() && (!digest || *digest == *hash(**portable)),
            "the hash of text is that of its bytes");
  });

  const std::optional<reference::Json> json = reference::read_json(text);
  const bool expected = json && is_canon_value(*json);
  if (!*portable) {
    require(!expected, "what simdjson reads as a Canon value is accepted");
    require(is_text(portable->error().status), "text is refused as text");
    return check_explanation(portable->error(), input);
  }
  const Buffer& bytes = **portable;
  require(reference::judge(bytes).accepted(), "text gives a document");
  require(has_bytes_value(bytes) || (expected && reference::encode(json->root) == as_chars(bytes)),
          "accepted JSON has the value that simdjson reads");
  decoder(bytes);
}

void documents(Bytes input) {
  Choices choices(input);
  const Node value = any_value(choices);
  const std::string encoded = reference::encode(value);
  const Buffer bytes = exact(encoded);
  const Buffer spelling = exact(any_text(value, choices));
  const Digest digest = *hash(bytes);
  with_each_kernel([&] {
    require(holds(used_context().from_text(as_chars(spelling)), encoded),
            "any text of a value gives its bytes");
    require(*hash_text(as_chars(spelling)) == digest, "any text of a value gives its hash");
    Writer writer;
    write(writer, value, choices);
    const Result<Digest> written = writer.hash();
    require(written && *written == digest && holds(writer.finish(), encoded),
            "writing keys in any order gives the value's bytes");
  });

  // One further test for each input keeps large values affordable.
  const std::size_t further = choices.below(8);
  if (further == 0) return check_jcs_of_bytes(value, bytes);
  if (further == 1) return decoder(bytes);
  if (further == 2) return decoder(damaged(encoded, "\1\3\6\7\10\x80\xc2\xed\xff", choices));
  if (further == 3) return text(damaged(as_chars(spelling), kTellingInText, choices));
  if (further == 4) return check_paths(value, as_chars(spelling), any_paths(value, choices));
  const std::size_t piece_size = 1 + choices.below(1 + spelling.size() / 4);
  if (further == 5) return check_pieces(as_chars(spelling), piece_size, 2);
  if (further == 6)
    return check_pieces(as_chars(damaged(as_chars(spelling), kTellingInText, choices)), piece_size,
                        1);
  Node edited = value;
  do edit(edited, choices);
  while (choices.one_in(2));
  check_diff(value, edited);
}

}  // namespace canon::fuzz
