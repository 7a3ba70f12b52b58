// The test of the promise, for one input.
#pragma once

#include <canon/context.hpp>
#include <canon/writer.hpp>

namespace canon::fuzz {

class Examiner {
 public:
  // The verdict on any bytes. Throws Disagreement unless check, decode, the C API and the reference
  // decoder give the same code and offset, and unless accepted bytes come back from their value and
  // from their text.
  Status examine(Bytes input);

 private:
  Writer writer_;
  Context context_;
};

}  // namespace canon::fuzz
