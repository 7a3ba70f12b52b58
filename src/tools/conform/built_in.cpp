// The files are read-only data with no pointers in them, so they cost nothing until they are used.
#include "tools/conform/built_in.hpp"

#include <string>

#define CANON_FILE(path) ".incbin \"" CANON_SOURCE_DIR "/" path "\"\n"
#define CANON_EMBED(name, files)                                            \
  asm(".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection\n"); \
  extern "C" [[gnu::visibility("hidden")]] const char name[]  // NOLINT(bugprone-macro-parentheses)

CANON_EMBED(canon_valid, CANON_FILE("vectors/valid.json"));
CANON_EMBED(canon_invalid, CANON_FILE("vectors/invalid.json"));
CANON_EMBED(canon_invalid_text, CANON_FILE("vectors/invalid-text.json"));
CANON_EMBED(canon_spec, CANON_FILE("spec/bytes.md") CANON_FILE("spec/text.md"));

namespace canon::conform {

std::array<std::string_view, 3> built_in_vectors() {
  return {canon_valid, canon_invalid, canon_invalid_text};
}

std::string_view rule_title(std::string_view rule) {
  std::string_view spec = canon_spec;
  const std::string opening = "**" + std::string(rule) + ". ";
  const std::size_t at = spec.find(opening);
  if (at == std::string_view::npos) return spec.substr(spec.size());
  spec.remove_prefix(at + opening.size());
  const std::string_view title = spec.substr(0, spec.find(".**"));
  return title.starts_with('`') ? title.substr(1, title.size() - 2) : title;
}

}  // namespace canon::conform
