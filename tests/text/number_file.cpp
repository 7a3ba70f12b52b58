// number_file LINES makes the number file of RFC 8785's test data, and compares its checksum with
// the published one. Each number must also read back from both of its spellings.
#include <openssl/evp.h>

#include <bit>
#include <canon/context.hpp>
#include <canon/writer.hpp>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <sstream>

#include "support/bytes.hpp"
#include "support/files.hpp"

namespace canon::test {
namespace {

class Sha256 {
 public:
  Sha256() { EVP_DigestInit_ex2(state_.get(), EVP_sha256(), nullptr); }

  void add(Bytes bytes) { EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size()); }
  // Starts anew afterwards.
  Digest finish() {
    Digest digest{};
    EVP_DigestFinal_ex(state_.get(), digest.bytes.data(), nullptr);
    EVP_DigestInit_ex2(state_.get(), nullptr, nullptr);
    return digest;
  }

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> state_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

// The bits of the file's doubles: a published list, a run from the smallest normal number, and
// then a chain of hashes.
class Numbers {
 public:
  Numbers() {
    std::istringstream list(read_file(public_path("jcs/es6-static-u64.txt")));
    for (std::uint64_t bits = 0; list >> std::hex >> bits;) ready_.push_back(bits);
    for (std::uint64_t i = 0; i < 2000; ++i) ready_.push_back(0x0010000000000000 + i);
  }

  std::uint64_t next() {
    while (taken_ == ready_.size()) refill();
    return ready_[taken_++];
  }

 private:
  void refill() {
    ready_.clear();
    taken_ = 0;
    hasher_.add(link_.bytes);
    link_ = hasher_.finish();
    for (std::size_t word = 0; word < 4; ++word) {
      std::uint64_t bits = 0;
      for (std::size_t i = 0; i < 8; ++i) bits |= std::uint64_t{link_.bytes[8 * word + i]} << 8 * i;
      const auto number = std::bit_cast<double>(bits);
      if (number != 0 && std::isfinite(number)) ready_.push_back(bits);
    }
  }

  std::vector<std::uint64_t> ready_;
  std::size_t taken_ = 0;
  Sha256 hasher_;
  Digest link_{};
};

std::string published_checksum(std::size_t wanted_lines) {
  std::istringstream list(read_file(public_path("jcs/es6-checksums.txt")));
  std::string digest;
  for (std::size_t lines = 0, bytes = 0; list >> digest >> lines >> bytes;) {
    if (lines == wanted_lines) return digest;
  }
  return "none for this many lines";
}

int run(std::size_t lines) {
  Numbers numbers;
  Sha256 file;
  Writer writer;
  Context context;
  std::string line;
  for (std::size_t i = 0; i < lines; ++i) {
    const std::uint64_t bits = numbers.next();
    writer.reset();
    // Negative zero is no Canon value, so it goes in as text.
    const auto number = std::bit_cast<double>(bits);
    const View value = *writer.floating(number == 0 ? 0.0 : number).finish();
    const std::string_view spelling =
        *(bits == std::uint64_t{1} << 63 ? context.jcs_text("-0.0") : context.jcs(value.bytes()));

    char digits[16];
    line.assign(digits, std::to_chars(digits, std::end(digits), bits, 16).ptr).append(",");
    const std::size_t start = line.size();
    file.add(as_bytes(line.append(spelling).append("\n")));

    if (*context.jcs_text(spelling) != line.substr(start, spelling.size()) ||
        *context.from_text(*context.to_text(value.bytes())) != value) {
      std::printf("does not read back: %s", line.c_str());
      return 1;
    }
  }
  const std::string made = file.finish().hex();
  const std::string published = published_checksum(lines);
  std::printf("%zu lines\nmade      %s\npublished %s\n", lines, made.c_str(), published.c_str());
  return made == published ? 0 : 1;
}

}  // namespace
}  // namespace canon::test

int main(int argc, char** argv) {
  if (argc != 2) {
    std::puts("usage: number_file LINES");
    return 2;
  }
  if (canon::test::public_data_is_absent()) {
    std::puts("skipped: the public test data is absent");
    return 77;
  }
  return canon::test::run(std::stoul(argv[1]));
}
