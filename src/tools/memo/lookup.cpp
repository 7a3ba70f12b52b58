#include "tools/memo/lookup.hpp"

#include "tools/memo/snapshot.hpp"

namespace canon::memo {

std::optional<StoredRun> find_run(const Cache& cache, const Key& key) {
  const Digest name = hash_of(key);
  std::optional<StoredRun> run = cache.read<StoredRun>(Shelf::runs, name);
  if (run && (run->key != name || run->outputs.size() != key.outputs.size())) {
    throw cache.damage(Shelf::runs, name);
  }
  return run;
}

std::vector<std::string> miss_reasons(const Job& job, const Key& key) {
  try {
    const std::optional<Key> last = job.cache.read<Key>(Shelf::jobs, job.identity());
    if (!last) return {"no stored run of this job"};
    std::vector<std::string> reasons = differences(*last, key);
    if (reasons.empty()) reasons.emplace_back("its result is no longer in the cache");
    return reasons;
  } catch (const Damage& damage) {
    say(damage.what());
    return {"no sound record of this job's last run"};
  }
}

}  // namespace canon::memo
