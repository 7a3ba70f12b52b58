// Comparing two sets of records in any order.
#pragma once

#include "tools/canon/changes.hpp"
#include "tools/canon/identifier.hpp"
#include "tools/canon/stream.hpp"

namespace canon::cli {

struct RecordDiff {
  const Identity& identity;
  bool aligned;
  RecordStream& stream;
  ChangePrinter& printer;
};

// Prints what is added or changed in the order of `b`, then what is removed in the order of `a`.
// Of `a` only digests are held, and a record is read again if it has to be shown.
void diff_records(const RecordDiff& diff, Source& a, Source& b);

}  // namespace canon::cli
