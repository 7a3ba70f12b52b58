// The library's call for many records, taken past those that it refuses.
#pragma once

#include <canon/context.hpp>

#include "tools/canon/record_batch.hpp"

namespace canon::cli {

// Calls `refused(index, error)` for each record that gets no digest.
template <class Refused>
void hash_all(Context& context, Records records, const Options& options,
              std::vector<Digest>& digests, Refused refused) {
  digests.resize(records.size());
  for (std::size_t next = 0; next < records.size(); ++next) {
    const Batch batch =
        context.hash_texts(records.subspan(next), std::span(digests).subspan(next), options);
    next += batch.done;
    if (next < records.size()) refused(next, batch.error);
  }
}

}  // namespace canon::cli
