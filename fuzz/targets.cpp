#include "targets.hpp"

#include <canon/canon.hpp>
#include <cmath>

#include "examiner.hpp"
#include "generate.hpp"
#include "readers.hpp"
#include "reference.hpp"
#include "require.hpp"

namespace canon::fuzz {

using reference::Node;
using reference::Type;

namespace {

// Its guesses and its memory come from earlier inputs, and must change nothing.
Context& used_context() {
  static Context context;
  return context;
}

bool holds(const Lookup& made, std::string_view expected) {
  return made && as_chars(made->bytes()) == expected;
}

// A heap block of exactly the text's size, so that AddressSanitizer sees any read past it.
Buffer exact(std::string_view text) { return {text.begin(), text.end()}; }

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

bool has_inexact_int(const Node& root) {
  return root.any([](const Node& node) {
    return node.type == Type::integer && reference::jcs(node) != std::to_string(node.integer);
  });
}

bool has_bytes(Bytes document) {
  return !visit_tokens(document, [](const Token& token) { return token.kind != Kind::bytes; });
}

void check_explanation(Error error, Bytes input) {
  require(error.offset <= input.size(), "a refusal is within the input");
  const std::string message = explain(error, input).message();
  require(reference::well_formed_prefix(as_bytes(message)) == message.size() &&
              std::none_of(message.begin(), message.end(),
                           [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }),
          "a message is UTF-8 and free of control characters");
}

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
  require(has_bytes(bytes) || (expected && reference::encode(json->root) == as_chars(bytes)),
          "accepted JSON has the value that simdjson reads");
  decoder(bytes);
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

void paths(Bytes input) {
  std::vector<Buffer> lines(1);
  for (const std::uint8_t byte : input)
    byte == '\n' ? void(lines.emplace_back()) : lines.back().push_back(byte);
  const std::optional<reference::Json> json = reference::read_json(as_chars(lines[0]));
  const Node root = json && is_canon_value(*json) ? json->root : Node{};
  const Buffer bytes = exact(reference::encode(root));

  std::vector<std::string_view> spellings;
  std::vector<reference::Path> dropped;
  for (Buffer& line : std::span(lines).subspan(1)) {
    line.shrink_to_fit();
    const std::optional<reference::Path> path = reference::read_path(as_chars(line));
    const Result<void> verdict = check_path(as_chars(line));
    require(path.has_value() == static_cast<bool>(verdict),
            "a path is read as the reference reads it");
    if (!path) check_explanation(verdict.error(), line);
    const Node* const expected = path ? reference::find(root, *path) : nullptr;
    with_each_kernel([&] {
      const Lookup found = view(bytes).at_path(as_chars(line));
      require(expected != nullptr ? holds(found, reference::encode(*expected))
                                  : !found && (found.error().status == Status::bad_path) == !path,
              "a path names what it names in the reference");
    });
    if (!path || path->empty()) continue;
    spellings.push_back(as_chars(line));
    dropped.push_back(*path);
  }
  const std::string rest = reference::encode(reference::without(root, dropped));
  with_each_kernel([&] {
    require(holds(used_context().without(*view(bytes), spellings), rest),
            "leaving paths out gives the reference's bytes");
  });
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
  const std::size_t further = choices.below(5);
  if (further == 0) return check_jcs_of_bytes(value, bytes);
  if (further == 1) return decoder(bytes);
  if (further == 2) return decoder(damaged(encoded, "\1\3\6\7\10\x80\xc2\xed\xff", choices));
  if (further == 3) return text(damaged(as_chars(spelling), "\"\\,:[]{}.e-0ab \xc2", choices));
  Node edited = value;
  do edit(edited, choices);
  while (choices.one_in(2));
  check_diff(value, edited);
}

}  // namespace canon::fuzz
