// The files are read-only data with no pointers in them, so they cost nothing until they are used.
#include "tools/conform/built_in.hpp"

#include <span>
#include <string>

namespace canon::conform {
namespace {

constexpr unsigned char kValid[] = {
#embed "../../../vectors/valid.json"
};
constexpr unsigned char kInvalid[] = {
#embed "../../../vectors/invalid.json"
};
constexpr unsigned char kInvalidText[] = {
#embed "../../../vectors/invalid-text.json"
};
constexpr unsigned char kJcs[] = {
#embed "../../../vectors/jcs.json"
};
constexpr unsigned char kMatrix[] = {
#embed "../../../vectors/matrix.json"
};
constexpr unsigned char kTuf[] = {
#embed "../../../vectors/tuf.json"
};
constexpr unsigned char kSpecification[] = {
#embed "../../../spec/bytes.md" suffix(, )
#embed "../../../spec/text.md" suffix(, )
#embed "../../../spec/forms.md"
};

std::string_view text(std::span<const unsigned char> file) {
  return {reinterpret_cast<const char*>(file.data()), file.size()};
}

}  // namespace

std::vector<std::string_view> built_in_vectors(Form form) {
  if (form == Form::jcs) return {text(kJcs)};
  if (form == Form::matrix) return {text(kMatrix)};
  if (form == Form::tuf) return {text(kTuf)};
  return {text(kValid), text(kInvalid), text(kInvalidText)};
}

std::string_view rule_title(std::string_view rule) {
  std::string_view spec = text(kSpecification);
  const std::string opening = "**" + std::string(rule) + ". ";
  const std::size_t at = spec.find(opening);
  if (at == std::string_view::npos) return spec.substr(spec.size());
  spec.remove_prefix(at + opening.size());
  const std::string_view title = spec.substr(0, spec.find(".**"));
  return title.starts_with('`') ? title.substr(1, title.size() - 2) : title;
}

}  // namespace canon::conform
