// The fuzz targets without libFuzzer: on their saved inputs, which include every find, and on
// seeded changes to those.
#include <gtest/gtest.h>

#include <canon/hash.hpp>

#include "generate.hpp"
#include "support/bytes.hpp"
#include "support/files.hpp"
#include "targets.hpp"
#include "tools/conform/mutator.hpp"

namespace canon {
namespace {

using Target = void (*)(Bytes);

void run(Target target, Bytes input) {
  try {
    target(test::Exact(input).bytes());
  } catch (const std::exception& failure) {
    ADD_FAILURE() << failure.what() << "\ninput " << hex(input);
  }
}

void replay(Target target, const std::string& name, int changed_copies) {
  const std::string folder = test::source_path("fuzz/corpus/" + name + "/");
  const auto files = test::list_folder(folder);
  ASSERT_FALSE(files.empty());
  fuzz::Choices choices(1);
  for (const auto& file : files) {
    const std::string saved = test::read_file(folder + file);
    run(target, as_bytes(saved));
    for (int copy = 0; copy < changed_copies / std::ssize(files) && !testing::Test::HasFailure();
         ++copy) {
      std::string changed = saved;
      do {
        const std::size_t at = choices.below(changed.size() + 1);
        const char byte =
            choices.one_in(2) ? choices.pick(saved) : static_cast<char>(choices.bits());
        changed.replace(at, choices.below(2), choices.below(2), byte);
      } while (choices.one_in(2));
      run(target, as_bytes(changed));
    }
  }
}

void run_on_noise(Target target, int inputs) {
  fuzz::Choices choices(2);
  for (; inputs > 0 && !testing::Test::HasFailure(); --inputs) {
    Buffer noise(choices.below(200));
    for (std::uint8_t& byte : noise) byte = static_cast<std::uint8_t>(choices.bits());
    run(target, noise);
  }
}

TEST(Replay, Decoder) {
  replay(fuzz::decoder, "decoder", 200);
  conform::Mutator mutator(1);
  for (int index = 0; index < 2000 && !HasFailure(); ++index)
    run(fuzz::decoder, mutator.input(index));
}

TEST(Replay, Text) { replay(fuzz::text, "text", 6000); }

TEST(Replay, Jcs) { replay(fuzz::jcs, "jcs", 1000); }

TEST(Replay, Matrix) { replay(fuzz::matrix, "matrix", 1000); }

TEST(Replay, Tuf) { replay(fuzz::tuf, "tuf", 1000); }

TEST(Replay, Paths) { replay(fuzz::paths, "paths", 3000); }

TEST(Replay, Pieces) { replay(fuzz::pieces, "pieces", 2000); }

TEST(Replay, Batches) {
  replay(fuzz::batches, "batches", 50);
  run_on_noise(fuzz::batches, 100);
}

TEST(Replay, Calls) {
  replay(fuzz::calls, "calls", 200);
  run_on_noise(fuzz::calls, 1000);
}

TEST(Replay, Documents) {
  replay(fuzz::documents, "documents", 20);
  run_on_noise(fuzz::documents, 300);
}

}  // namespace
}  // namespace canon
