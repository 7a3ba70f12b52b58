#include <canon/explain.hpp>

#include "tools/memo/commands.hpp"
#include "tools/memo/log.hpp"
#include "tools/memo/lookup.hpp"
#include "tools/memo/restore.hpp"
#include "tools/memo/snapshot.hpp"

namespace canon::memo {
namespace {

// None for a hit.
std::vector<std::string> reasons_to_run(const Job& job) {
  job.check_outputs();
  const StandardInput input = StandardInput::examine(job.options.no_stdin);
  FileHashes hashes(job.cache, job.site());
  const Snapshot snapshot = Snapshot::take(job, input, hashes);
  if (snapshot.not_cached) return {*snapshot.not_cached};
  const os::Descriptor reading = job.cache.lock_if_there(os::Sharing::shared);
  try {
    const std::optional<StoredRun> stored = find_run(job.cache, snapshot.key);
    if (!stored) return miss_reasons(job, snapshot.key);
    verify(job.cache, *stored, hashes);
    const Replay verified(job.cache, stored->log);
    return {};
  } catch (const Damage& damage) {
    return {damage.what()};
  }
}

}  // namespace

int explain(const Options& options) {
  const Job job(options);
  const std::vector<std::string> reasons = reasons_to_run(job);
  const std::string label = printable(job.label());
  std::string answer = reasons.empty() ? "hit " + label + '\n' : "";
  for (const std::string& reason : reasons) {
    answer.append("miss ").append(label).append(": ").append(printable(reason)).append("\n");
  }
  if (!options.quiet) os::Descriptor::standard_output().write(answer);
  return reasons.empty() ? 0 : 1;
}

}  // namespace canon::memo
