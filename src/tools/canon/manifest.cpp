#include "tools/canon/manifest.hpp"

#include "tools/common/help.hpp"

namespace canon::cli {

std::optional<ManifestLine> ManifestLine::parse(std::string_view line) {
  constexpr std::size_t kDigits = 2 * sizeof(Digest);
  const bool has_escapes = line.starts_with('\\');
  if (has_escapes) line.remove_prefix(1);
  const auto digest = Digest::from_hex(line.substr(0, kDigits));
  if (!digest || !line.substr(kDigits).starts_with(' ')) return std::nullopt;
  line.remove_prefix(kDigits + 1);
  // sha256sum marks a file that it read in binary mode with a star.
  if (line.starts_with(' ') || line.starts_with('*')) line.remove_prefix(1);
  if (line.empty() || line.contains('\0')) return std::nullopt;

  ManifestLine parsed{*digest, {}};
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (!has_escapes || line[i] != '\\') {
      parsed.path += line[i];
      continue;
    }
    const std::size_t escape = ++i < line.size() ? std::string_view("\\nr").find(line[i]) : 3;
    if (escape >= 3) return std::nullopt;
    parsed.path += "\\\n\r"[escape];
  }
  return parsed;
}

std::string ManifestLine::text() const {
  const std::string name = replace_each(path, {{'\\', "\\\\"}, {'\n', "\\n"}, {'\r', "\\r"}});
  return (name == path ? "" : "\\") + digest.hex() + "  " + name;
}

}  // namespace canon::cli
