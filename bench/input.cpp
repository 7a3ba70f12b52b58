#include "input.hpp"

#include <canon/context.hpp>

#include <fstream>

namespace bench {
namespace {

std::string read_file(const std::filesystem::path& file) {
  std::string content(std::filesystem::file_size(file), '\0');
  if (!std::ifstream(file, std::ios::binary).read(content.data(), std::ssize(content))) {
    throw std::runtime_error("cannot read " + file.string());
  }
  return content;
}

}  // namespace

Documents::Documents(const std::vector<std::string>& documents) {
  constexpr std::size_t kPadding = 64;
  for (const std::string& document : documents) total_size_ += document.size();
  storage_ = std::make_shared<char[]>(total_size_ + kPadding);
  char* next = storage_.get();
  for (const std::string& document : documents) {
    parts_.emplace_back(next, document.size());
    next += document.copy(next, document.size());
  }
}

Input make_input(std::string family, std::string name, const std::vector<std::string>& texts) {
  canon::Context context;
  std::vector<std::string> bytes;
  bytes.reserve(texts.size());
  for (const std::string& text : texts) {
    bytes.emplace_back(canon::as_chars(context.from_text(text)->bytes()));
  }
  return {std::move(family), std::move(name), Documents(texts), Documents(bytes)};
}

Input load(const Source& source) {
  std::vector<std::string> texts;
  if (source.name.ends_with(".ndjson")) {
    const std::string content = source.content();
    std::string_view rest = content;
    while (const auto line = canon::next_line(rest)) texts.emplace_back(*line);
    if (texts.empty()) throw canon::Exception({canon::Status::not_found});
  } else {
    texts.push_back(source.content());
  }
  return make_input(source.family, source.name, texts);
}

std::vector<Source> folder_sources(const std::filesystem::path& folder) {
  std::vector<Source> sources;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() == ".json" || file.extension() == ".ndjson") {
      sources.push_back({"files", file.filename(), [file] { return read_file(file); }});
    }
  }
  std::ranges::sort(sources, {}, &Source::name);
  return sources;
}

}  // namespace bench
