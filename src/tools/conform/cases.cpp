#include "tools/conform/cases.hpp"

#include <fnmatch.h>

#include <canon/convert.hpp>
#include <canon/writer.hpp>

#include <charconv>
#include <unordered_map>
#include <unordered_set>

#include "tools/common/failure.hpp"
#include "tools/common/input.hpp"
#include "tools/conform/built_in.hpp"

namespace canon::conform {
namespace {

using cli::Failure;
using cli::quoted;

os::Block content_of(cli::Input& input) {
  auto content = input.read_all(std::uint64_t{1} << 30);
  if (!content) throw Failure(printable(input.name()) + ": the file is larger than 1 GiB");
  return *std::move(content);
}

std::optional<std::string> field(View vector, std::string_view key) {
  if (!vector[key]) return std::nullopt;
  const auto content = vector[key].as_string();
  if (!content) throw Failure(quoted(key) + " must be a string");
  return std::string(*content);
}

std::optional<std::string> hex_field(View vector, std::string_view key) {
  const auto digits = field(vector, key);
  if (!digits) return std::nullopt;
  std::string bytes;
  for (std::size_t at = 0; at < digits->size(); at += 2) {
    const char* const pair = digits->c_str() + at;
    std::uint8_t byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) {
      throw Failure(quoted(key) + " must be pairs of hex digits");
    }
    bytes.push_back(static_cast<char>(byte));
  }
  return bytes;
}

std::vector<Question> about_refused_bytes(View vector, const std::string& bytes,
                                          const std::string& code) {
  if (!is_byte_code(code)) throw Failure(quoted(code) + " is not an error code of bytes");
  Answer refusal{Answer::Kind::refusal, code};
  if (vector["offset"]) {
    const std::int64_t offset = vector["offset"].as_int().value_or(-1);
    if (offset < 0) throw Failure("'offset' must be an int, 0 or more");
    refusal.offset = offset;
  }
  return {{Operation::hash, bytes, refusal}, {Operation::decode, bytes, refusal}};
}

// libcanon supplies the fields that the original's vectors lack.
std::vector<Question> about_a_document(View vector, const std::string& bytes,
                                       const std::optional<std::string>& text) {
  const Lookup document = view(as_bytes(bytes));
  if (!document) {
    throw Failure("it has no 'error', but its 'hex' is refused: " +
                  explain(document.error(), bytes).message());
  }
  const std::string digest = field(vector, "hash").value_or(hash(*document).hex());
  const std::string normal = field(vector, "normal").value_or(*to_text(as_bytes(bytes)));
  return {{Operation::hash, bytes, {Answer::Kind::result, digest + '\n'}},
          {Operation::encode, text.value_or(normal), {Answer::Kind::result, bytes}},
          {Operation::decode, bytes, {Answer::Kind::result, normal + '\n'}}};
}

std::vector<Question> questions_of(View vector) {
  const auto bytes = hex_field(vector, "hex");
  const auto error = field(vector, "error");
  const auto text = vector["text"] ? field(vector, "text") : hex_field(vector, "text_hex");
  if (bytes && error) return about_refused_bytes(vector, *bytes, *error);
  if (bytes) return about_a_document(vector, *bytes, text);
  if (text && error == "text") return {{Operation::encode, *text, {Answer::Kind::refusal, *error}}};
  throw Failure("a vector is a map with 'hex', or with 'text' and the 'error' \"text\"");
}

void add_cases(std::vector<Case>& cases, const Buffer& file, std::string_view name) {
  const auto vectors = view(file)->items();
  if (!vectors || vectors->size() == 0) {
    throw Failure(printable(name) + ": expected an array of one or more vectors");
  }
  std::size_t index = 0;
  for (const View vector : *vectors) {
    try {
      cases.push_back(case_of(vector, std::string(name) + ':' + std::to_string(index)));
    } catch (const Failure& failure) {
      throw Failure(printable(name) + ": $[" + std::to_string(index) + "]: " + failure.what());
    }
    ++index;
  }
}

std::string_view trimmed(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

}  // namespace

Case case_of(View vector, const std::string& default_id) {
  return {field(vector, "id").value_or(default_id), field(vector, "rule").value_or("other"),
          field(vector, "description").value_or(""), questions_of(vector)};
}

Buffer vector_of(Bytes input, const std::string& id, const std::string& description) {
  Writer out;
  out.begin_map().key("id").string(id).key("rule").string("fuzz");
  out.key("description").string(description).key("hex").string(hex(input));
  if (const auto normal = to_text(input)) {
    out.key("text").string(*normal).key("normal").string(*normal);
    out.key("hash").string(hash(input)->hex());
  } else {
    out.key("error").string(name(normal.error().status));
    out.key("offset").integer(normal.error().offset);
  }
  const Bytes vector = out.end_map().finish()->bytes();
  return {vector.begin(), vector.end()};
}

std::vector<Case> built_in_cases() {
  std::vector<Case> cases;
  for (const std::string_view file : built_in_vectors()) add_cases(cases, *from_text(file), "");
  return cases;
}

std::vector<Case> read_cases(const std::vector<std::string_view>& paths) {
  std::vector<Case> cases;
  for (const std::string_view path : paths) {
    cli::Input input(path);
    const os::Block text = content_of(input);
    const auto vectors = from_text(text.view());
    if (!vectors) throw cli::refusal(input.name(), explain(vectors.error(), text.view()));
    add_cases(cases, *vectors, path);
  }
  std::unordered_set<std::string_view> ids;
  for (const Case& each : cases) {
    if (!ids.insert(each.id).second) throw Failure("two vectors have the id " + quoted(each.id));
  }
  return cases;
}

void select(std::vector<Case>& cases, const std::vector<std::string_view>& patterns) {
  for (Case& each : cases) each.selected = patterns.empty();
  for (const std::string_view pattern : patterns) {
    const auto matches = [glob = std::string(pattern)](const std::string& word) {
      return word == glob || ::fnmatch(glob.c_str(), word.c_str(), FNM_CASEFOLD) == 0;
    };
    bool found = false;
    for (Case& each : cases) {
      if (matches(each.id) || matches(each.rule)) each.selected = found = true;
    }
    if (!found) throw Failure("no case has the id or rule " + quoted(pattern));
  }
}

void mark_known_failures(std::vector<Case>& cases, std::string_view path) {
  std::unordered_map<std::string_view, Case*> by_id;
  for (Case& each : cases) by_id.emplace(each.id, &each);
  cli::Input input(path);
  const os::Block text = content_of(input);
  std::string_view rest = text.view();
  if (rest.find('\0') != std::string_view::npos) {
    throw Failure(printable(path) + ": it looks like UTF-16; save it as UTF-8");
  }
  if (rest.starts_with("\ufeff")) rest.remove_prefix(3);
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    rest.remove_prefix(std::min<std::size_t>(rest.starts_with("\r\n") ? 2 : 1, rest.size()));
    const std::string_view id = trimmed(line.substr(0, line.find('#')));
    if (id.empty()) continue;
    const auto found = by_id.find(id);
    if (found == by_id.end()) {
      throw Failure(printable(path) + ':' + std::to_string(number) + ": no case has the id " +
                    quoted(id.substr(0, 200)));
    }
    found->second->known_failure = true;
  }
}

}  // namespace canon::conform
