// Files of inputs whose results were fixed elsewhere.
#include <gtest/gtest.h>

#include <sstream>

#include "support/bytes.hpp"
#include "support/files.hpp"
#include "support/interfaces.hpp"

namespace canon::test {
namespace {

// Calls `test(vector)` for each item of a JSON file's array, and says how many there were.
template <class Test>
std::size_t for_each_vector(const std::string& path, Test test) {
  const Buffer file = *from_text(read_file(path));
  for (const View vector : *view(file).items()) {
    SCOPED_TRACE(to_text(vector.bytes())->substr(0, 300));
    test(vector);
  }
  return *view(file).count();
}

std::string field(View vector, std::string_view key) {
  return std::string(*vector[key].as_string());
}

TEST(PublicVectors, AllPass) {
  SKIP_WITHOUT_PUBLIC_DATA();
  const std::size_t valid = for_each_vector(public_path("bxm-vectors/valid.json"), [](View vector) {
    const std::string bytes = unhex(field(vector, "hex"));
    EXPECT_EQ(encoded(field(vector, "text")).hex(), field(vector, "hex"));
    EXPECT_EQ(encoded(decoded(bytes).output).hex(), field(vector, "hex"));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_FALSE(decoded(bytes.substr(0, size))) << "cut at " << size;
    }
  });
  const std::size_t invalid =
      for_each_vector(public_path("bxm-vectors/invalid.json"), [](View vector) {
        EXPECT_EQ(name(decoded(unhex(field(vector, "hex"))).refusal.error.status),
                  field(vector, "error"));
      });
  EXPECT_EQ(valid + invalid, 60U);
}

TEST(OwnVectors, ValidOnesGiveTheirBytesHashAndNormalText) {
  const std::size_t count = for_each_vector(source_path("vectors/valid.json"), [](View vector) {
    const std::string bytes = encoded(field(vector, "text")).output;
    EXPECT_EQ(to_hex(as_bytes(bytes)), field(vector, "hex"));
    EXPECT_EQ(sha256(bytes), field(vector, "hash"));
    EXPECT_EQ(formatted(field(vector, "text")).shown(), field(vector, "normal"));
    EXPECT_EQ(encoded(field(vector, "normal")).hex(), field(vector, "hex"));
  });
  EXPECT_GT(count, 0U);
}

TEST(OwnVectors, InvalidBytesGiveTheirCodeAndOffset) {
  const std::size_t count = for_each_vector(source_path("vectors/invalid.json"), [](View vector) {
    EXPECT_EQ(decoded(unhex(field(vector, "hex"))).shown(),
              field(vector, "error") + " at " + std::to_string(*vector["offset"].as_int()));
  });
  EXPECT_GT(count, 0U);
}

TEST(OwnVectors, InvalidTextsAreRefused) {
  const std::size_t count =
      for_each_vector(source_path("vectors/invalid-text.json"), [](View vector) {
        const std::string text =
            vector["text"] ? field(vector, "text") : unhex(field(vector, "text_hex"));
        const Error error = formatted(text).refusal.error;
        EXPECT_TRUE(is_text(error.status));
        if (vector["offset"]) {
          EXPECT_EQ(std::int64_t(error.offset), *vector["offset"].as_int());
        }
      });
  EXPECT_GT(count, 0U);
}

TEST(Corpus, HasItsPublishedHashes) {
  SKIP_WITHOUT_PUBLIC_DATA();
  std::istringstream list(read_file(public_path("corpus/canon-hashes.txt")));
  std::size_t files = 0;
  for (std::string digest, file; list >> digest >> file; ++files) {
    SCOPED_TRACE(file);
    const std::string bytes = encoded(read_file(public_path("corpus/" + file))).output;
    EXPECT_EQ(sha256(bytes), digest);
    EXPECT_EQ(hash_text(decoded(bytes).output)->hex(), digest);
    EXPECT_EQ(hash_text(*to_text(as_bytes(bytes), Layout::pretty))->hex(), digest);
  }
  EXPECT_EQ(files, 8U);
}

}  // namespace
}  // namespace canon::test
