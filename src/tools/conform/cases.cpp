#include "tools/conform/cases.hpp"

#include <fnmatch.h>

#include <canon/convert.hpp>

#include <format>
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
  auto bytes = from_hex(*digits);
  if (!bytes) throw Failure(quoted(key) + " must be pairs of hex digits");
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
  return {{Operation::hash, Level::bytes, bytes, refusal},
          {Operation::decode, Level::text, bytes, refusal}};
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
  return {{Operation::hash, Level::bytes, bytes, {Answer::Kind::result, digest + '\n'}},
          {Operation::encode, Level::text, text.value_or(normal), {Answer::Kind::result, bytes}},
          {Operation::decode, Level::text, bytes, {Answer::Kind::result, normal + '\n'}}};
}

Question about_a_form(View vector, Form form, const std::optional<std::string>& text) {
  const auto output = field(vector, "output");
  const Level level =
      level_named(field(vector, "level").value_or("output"), form).value_or(Level::bytes);
  if (!text || level == Level::bytes || output.has_value() != (level == Level::output)) {
    throw Failure("a form's vector has 'text', and 'output' or the 'level' that refuses it");
  }
  const auto may_refuse = vector["may_refuse"].as_bool();
  if (vector["may_refuse"] && !may_refuse.has_value()) {
    throw Failure("'may_refuse' must be true or false");
  }
  const Answer expected =
      output ? Answer{Answer::Kind::result, *output} : Answer{Answer::Kind::refusal};
  return {formatting(form), level, *text, expected, may_refuse.value_or(false)};
}

std::vector<Question> questions_of(View vector, Form form) {
  const std::string its_form = field(vector, "form").value_or("canon");
  if (its_form != name(form)) {
    throw Failure(std::format("its 'form' is {}, but --form is {}", quoted(its_form), name(form)));
  }
  const auto text = vector["text"] ? field(vector, "text") : hex_field(vector, "text_hex");
  if (form != Form::canon) return {about_a_form(vector, form, text)};
  const auto bytes = hex_field(vector, "hex");
  const auto error = field(vector, "error");
  if (bytes && error) return about_refused_bytes(vector, *bytes, *error);
  if (bytes) return about_a_document(vector, *bytes, text);
  if (text && error == "text") {
    return {{Operation::encode, Level::text, *text, {Answer::Kind::refusal, *error}}};
  }
  throw Failure("a vector is a map with 'hex', or with 'text' and the 'error' \"text\"");
}

void add_cases(std::vector<Case>& cases, const Buffer& file, Form form, std::string_view name) {
  const auto vectors = view(file)->items();
  if (!vectors || vectors->size() == 0) {
    throw Failure(printable(name) + ": expected an array of one or more vectors");
  }
  std::size_t index = 0;
  for (const View vector : *vectors) {
    try {
      cases.push_back(case_of(vector, form, std::format("{}:{}", name, index)));
    } catch (const Failure& failure) {
      throw Failure(std::format("{}: $[{}]: {}", printable(name), index, failure.what()));
    }
    ++index;
  }
}

std::string_view trimmed(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

}  // namespace

Case case_of(View vector, Form form, const std::string& default_id) {
  return {field(vector, "id").value_or(default_id), field(vector, "rule").value_or("other"),
          field(vector, "description").value_or(""), questions_of(vector, form)};
}

std::vector<Case> built_in_cases(Form form) {
  std::vector<Case> cases;
  for (const std::string_view file : built_in_vectors(form)) {
    add_cases(cases, *from_text(file), form, "");
  }
  return cases;
}

std::vector<Case> read_cases(const std::vector<std::string_view>& paths, Form form) {
  std::vector<Case> cases;
  for (const std::string_view path : paths) {
    cli::Input input(path);
    const os::Block text = content_of(input);
    const auto vectors = from_text(text.view());
    if (!vectors) throw cli::refusal(input.name(), explain(vectors.error(), text.view()));
    add_cases(cases, *vectors, form, path);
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
  if (rest.contains('\0')) {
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
      throw Failure(std::format("{}:{}: no case has the id {}", printable(path), number,
                                quoted(id.substr(0, 200))));
    }
    found->second->known_failure = true;
  }
}

}  // namespace canon::conform
