#include "derived.hpp"

#include <simdjson.h>
#include <canon/paths.hpp>

#include <format>
#include <ranges>

namespace bench {
namespace {

namespace dom = simdjson::dom;

constexpr std::string_view kSignatureKey = R"("signature")";
constexpr std::size_t kSignatureSize = 86;

template <class Rewrite>
Input rewritten(const Input& input, Rewrite rewrite) {
  return make_input(input.family, input.name,
                    input.text | std::views::transform(rewrite) | std::ranges::to<std::vector>());
}

Derived only_if(bool suits, const Input& input) { return suits ? Derived(input) : std::nullopt; }

void find_most_maps(dom::element value, std::vector<dom::element>& most) {
  std::vector<dom::element> maps;
  const auto visit = [&](dom::element child) {
    if (child.is_object()) maps.push_back(child);
    find_most_maps(child, most);
  };
  if (value.is_array()) {
    for (const dom::element item : dom::array(value)) visit(item);
  } else if (value.is_object()) {
    for (const auto entry : dom::object(value)) visit(entry.value);
  }
  if (maps.size() > most.size()) most = std::move(maps);
}

std::string cut_numbers(std::string_view text) {
  constexpr std::size_t kSafeDigits = 15;
  std::string out;
  while (!text.empty()) {
    std::size_t size = 1;
    if (text[0] == '"') {
      while (text[size] != '"') size += text[size] == '\\' ? 2 : 1;
      out += text.substr(0, ++size);
    } else if (std::string_view("-0123456789").contains(text[0])) {
      size = std::min(text.find_first_not_of("+-.0123456789Ee"), text.size());
      const std::string_view number = text.substr(0, size);
      const auto whole = number.substr(0, std::min(number.find_first_of(".Ee"), kSafeDigits));
      out += whole == "-0" ? "0" : whole;
    } else {
      out += text[0];
    }
    text.remove_prefix(size);
  }
  return out;
}

void collect_paths(canon::View value, const std::string& path, std::vector<std::string>& paths) {
  if (const auto items = value.items()) {
    for (std::size_t index = 0; const canon::View item : *items) {
      collect_paths(item, std::format("{}[{}]", path, index++), paths);
    }
  } else if (const auto entries = value.entries()) {
    for (const auto [key, child] : *entries) {
      std::string longer = path;
      canon::append_step(longer, key);
      collect_paths(child, longer, paths);
    }
  } else {
    paths.push_back(path);
  }
}

}  // namespace

Derived records_inside(const Input& input) {
  constexpr std::size_t kFewest = 100;
  if (input.family != "files" || input.text.count() != 1) return {};
  dom::parser parser;
  std::vector<dom::element> maps;
  find_most_maps(parser.parse(input.text[0].data(), input.text[0].size(), false), maps);
  if (maps.size() < kFewest) return {};
  const auto as_text = [](dom::element map) { return simdjson::minify(map); };
  return make_input("file-records", std::filesystem::path(input.name).replace_extension("ndjson"),
                    maps | std::views::transform(as_text) | std::ranges::to<std::vector>());
}

Derived as_it_is(const Input& input) { return input; }

Derived if_orders(const Input& input) {
  return only_if(!input.family.starts_with("file") && input.name.contains("orders"), input);
}

Derived if_records(const Input& input) { return only_if(input.text.count() > 1, input); }

Derived if_one_container(const Input& input) {
  const auto count = canon::view(canon::as_bytes(input.bytes[0])).count();
  return only_if(input.text.count() == 1 && count.value_or(0) > 0, input);
}

Derived enlarged(const Input& input) {
  constexpr std::size_t kLarge = 10'000'000;
  if (input.text.count() != 1) return {};
  if (input.text.total_size() >= kLarge) return input;
  return rewritten(input, [](std::string_view text) {
    std::string copies = std::format("[{}", text);
    while (copies.size() < kLarge) copies.append(1, ',').append(text);
    return copies + ']';
  });
}

Derived with_small_integers(const Input& input) { return rewritten(input, cut_numbers); }

Derived with_signature(const Input& input) {
  const auto can_sign = [](std::string_view text) {
    return text.contains(':') && text[text.find_last_not_of(" \t\r\n")] == '}' &&
           !text.contains(kSignatureKey);
  };
  if (!std::ranges::all_of(input.text, can_sign)) return {};
  return rewritten(input, [](std::string_view text) {
    return std::format(R"({},{}:"{}"}})", text.substr(0, text.rfind('}')), kSignatureKey,
                       std::string(kSignatureSize, 'S'));
  });
}

std::string less_signature(std::string_view signed_text) {
  return std::string(signed_text.substr(0, signed_text.rfind(','))) + '}';
}

Derived if_many_values(const Input& input) {
  return only_if(input.family == "tables" && paths_of_scalars(input.bytes[0]).size() >= kManyPaths,
                 input);
}

std::vector<std::string> paths_of_scalars(std::string_view bytes) {
  std::vector<std::string> paths;
  collect_paths(*canon::view(canon::as_bytes(bytes)), "$", paths);
  return paths;
}

}  // namespace bench
