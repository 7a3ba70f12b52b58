// The lines of sha256sum: a digest, two spaces and a file's name.
#pragma once

#include <canon/hash.hpp>

#include <optional>

namespace canon::cli {

struct ManifestLine {
  Digest digest;
  std::string path;

  // Without its line end. A leading backslash says that the name has escapes.
  static std::optional<ManifestLine> parse(std::string_view line);
  [[nodiscard]] std::string text() const;
};

}  // namespace canon::cli
