// The commands that take a job: run and explain.
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <ranges>
#include <system_error>

#include "tools/common/host.hpp"
#include "tools/common/interrupts.hpp"
#include "tools/memo/commands.hpp"
#include "tools/memo/declared_inputs.hpp"
#include "tools/memo/execution.hpp"
#include "tools/memo/parallel.hpp"
#include "tools/memo/recovery.hpp"
#include "tools/memo/restore.hpp"
#include "tools/memo/tracer.hpp"

namespace canon::memo {
namespace {

// A miss has to look at each.
constexpr std::size_t kMostRunsOfAJob = 32;
constexpr const char* kForced = "--force was given";

void stop_if_interrupted() {
  if (os::interruption() != 0) throw Interrupted{os::interruption()};
}

// The tracer does not learn that a write failed, and a command may carry on after one.
bool is_nearly_full(const std::string& folder) {
  constexpr std::uint64_t kLeastRoom = 1 << 20;
  struct statvfs disk{};
  return ::statvfs(folder.c_str(), &disk) == 0 && (disk.f_flag & ST_RDONLY) == 0 &&
         disk.f_blocks != 0 && std::uint64_t{disk.f_bavail} * disk.f_frsize < kLeastRoom;
}

class Run {
 public:
  explicit Run(const Options& options)
      : options_(options),
        job_(options),
        input_(options.no_stdin),
        outputs_lock_(job_.state, job_.owned),
        restore_lock_(job_.state, {job_.staging_folder()}),
        hashes_(job_) {}

  int perform() {
    job_.cache.sweep_if_idle();
    LookupResult found;
    while ((found = lock_and_look_up()).needs_input) {
      unlock();  // the writer may be a run that needs these
      input_.read_ahead(*found.needs_input);
    }
    try {
      for (const std::string& path : found.damaged) drop(path);
      if (found.match) return hit(*found.match);
    } catch (const Damage& damage) {
      say(damage.what());
      drop(found.match->path);
      found.reasons = {"its stored result is damaged"};
    }
    cache_lock_.close();
    restore_lock_.unlock();
    const std::size_t more = found.reasons.size() - 1;
    status(std::format("miss {}: {}{}", job_.label(), found.reasons[0],
                       more > 0 ? std::format(" (and {} more; see bxm-memo explain)", more) : ""));
    return miss();
  }

 private:
  void status(const std::string& message) const {
    if (!options_.quiet) say(message);
  }

  static void drop(const std::string& run) {
    try {
      remove_run(run);
    } catch (const std::system_error&) {
      // The cache is read-only.
    }
  }

  void unlock() {
    cache_lock_.close();
    restore_lock_.unlock();
    outputs_lock_.unlock();
  }

  // Nothing is looked at before the locks are held, so nothing is out of date after a wait.
  LookupResult lock_and_look_up() {
    outputs_lock_.lock(options_.lock_wait, options_.quiet);
    restore_lock_.lock(options_.lock_wait, options_.quiet);
    start_ = Clock::now();
    os::enter_folder(job_.folder);  // which the run that we waited for may have made anew
    job_.locate_outputs();
    finish_killed_run(job_);
    cache_lock_ = job_.cache.lock(Sharing::shared);
    declared_ = declared_inputs(job_, hashes_);
    if (!options_.force) return look_up(job_, declared_, input_, hashes_);
    std::ranges::for_each(hash_named(job_.cache.runs_of(job_.key)), drop);
    return {{}, {}, {kForced}, {}};
  }

  int hit(const Match& match) {
    const Replay replay(job_.cache, match.run.log);
    const std::size_t files = restore(job_, match, hashes_);
    stop_if_interrupted();
    if (match.run.standard_input) input_.skip(*match.run.standard_input);
    count_hit(match.path);
    hashes_.last_run = relative_to(job_.cache.store(), match.path);
    hashes_.save();
    unlock();  // the reader of the replay may take its time
    status(std::format("hit {}: restored {} in {} (the run took {})", job_.label(),
                       show_files(files), show_time(Clock::now() - start_),
                       show_time(std::chrono::nanoseconds(match.run.took))));
    replay.play();
    return 0;
  }

  int miss() {
    AccessLog accesses(job_, hashes_);
    LogRecorder log(job_);
    const std::uint64_t size_limit = cache_size_limit();
    job_.clean_environment();
    Outcome outcome;
    start_ = Clock::now();
    {
      const os::DeferredInterrupts deferred;
      outcome = execute(job_, input_, accesses, log, outputs_lock_.file());
    }
    const Clock::duration took = Clock::now() - start_;
    cache_lock_ = job_.cache.lock(Sharing::shared);
    try {
      store(describe(outcome, accesses, log), log, took);
    } catch (const std::runtime_error& reason) {
      status(std::format("not cached: {}", reason.what()));
    }
    hashes_.save();
    unlock();
    keep_within(job_.cache, size_limit);
    stop_if_interrupted();
    if (outcome.write_failure) throw Failure(*outcome.write_failure);
    return outcome.ending.code;
  }

  // Throws NotCacheable.
  StoredRun describe(const Outcome& outcome, AccessLog& accesses, const LogRecorder& log) {
    const auto refuse_if = [](int number, std::string_view what) {
      if (number != 0) throw NotCacheable(std::format("{} {}", what, number));
    };
    refuse_if(os::interruption(), "interrupted by signal");
    refuse_if(outcome.ending.signal, "the command was killed by signal");
    refuse_if(outcome.ending.code, "the command failed with exit code");
    if (outcome.write_failure)
      throw NotCacheable("what the command printed could not be passed on");
    if (outcome.refusal) throw NotCacheable(*outcome.refusal);
    if (is_nearly_full(job_.folder)) {
      throw NotCacheable("the project's disk is full, so a write may have failed; make room");
    }
    for (const OsString& output : job_.key.outputs) {
      if (os::look_at(output.text)) continue;
      throw NotCacheable("output " + output.text +
                         " is missing; name only what the command leaves");
    }

    StoredRun run;
    run.key = job_.key;
    run.bound = job_.names_project || log.names_project();
    run.variables = job_.variables;
    run.declared = declared_;
    run.standard_input = input_.dependency(outcome.standard_input_use);
    accesses.summarize(run);
    const auto changed = declared_differences(run, declared_inputs(job_, hashes_), true);
    if (!changed.empty()) throw NotCacheable(changed[0] + " during the run; run it again");
    return run;
  }

  // Contents come first and the record last, so a run is either whole or not there.
  void store(StoredRun run, const LogRecorder& log, Clock::duration took) {
    const Cache& cache = job_.cache;
    cache.make_folders();
    run.log = log.store();
    std::map<Digest, std::string> files;
    for (const Change& change : run.changes) {
      if (change.after.kind == Kind::file) files.emplace(change.after.content, change.path.text);
    }
    const std::vector distinct(std::from_range, files);
    in_parallel(distinct.size(), [&](std::size_t i) {
      cache.add_content(distinct[i].first, os::open_regular(distinct[i].second));
    });

    // The name leaves out the rest, so that the same run in several checkouts is stored once.
    if (run.bound) run.folder = {job_.folder};
    const std::string folder = cache.runs_of(run.key);
    const std::string path = join(folder, hash_of(run).hex());
    run.folder = {job_.folder};
    run.label = {job_.label()};
    run.stored = os::now();
    run.took = std::chrono::nanoseconds(took).count();
    cache.write(path, seal(run));
    hashes_.last_run = relative_to(cache.store(), path);
    std::ranges::for_each(hash_named(folder) | std::views::drop(kMostRunsOfAJob), drop);
  }

  const Options& options_;
  Job job_;
  StandardInput input_;
  PathLock outputs_lock_;
  PathLock restore_lock_;
  os::Descriptor cache_lock_;
  FileHashes hashes_;
  std::vector<Input> declared_;
  Clock::time_point start_;
};

// The run that traces this one sees all that the command does, and stores that.
[[noreturn]] void run_nested(const Job& job) {
  if (!job.options.quiet) say("not cached: this run is nested in another, which traces it");
  job.clean_environment();
  if (job.options.no_stdin)
    ::dup2(os::Descriptor::open_to_read("/dev/null").number(), STDIN_FILENO);
  exec_command(job.options.command);
}

// None for a hit.
std::vector<std::string> reasons_to_run(const Job& job) {
  if (job.options.force) return {kForced};
  StandardInput input(job.options.no_stdin);
  FileHashes hashes(job);
  const std::vector<Input> declared = declared_inputs(job, hashes);
  LookupResult found;
  while ((found = look_up(job, declared, input, hashes)).needs_input) {
    input.read_ahead(*found.needs_input);
  }
  if (!found.match) return found.reasons;
  try {
    verify(job.cache, found.match->run, hashes);
    const Replay verified(job.cache, found.match->run.log);
    return {};
  } catch (const Damage& damage) {
    return {damage.what()};
  }
}

}  // namespace

int run(const Options& options) {
  if (is_traced()) run_nested(Job(options));
  try {
    return Run(options).perform();
  } catch (const Interrupted& interrupted) {
    return 128 + interrupted.signal;
  }
}

int explain(const Options& options) {
  const Job job(options);
  const std::vector<std::string> reasons = reasons_to_run(job);
  const std::string label = printable(job.label());
  std::string answer = reasons.empty() ? "hit " + label + '\n' : "";
  for (const std::string& reason : reasons) {
    answer += std::format("miss {}: {}\n", label, printable(reason));
  }
  if (!options.quiet) os::Descriptor::standard_output().write(answer);
  return reasons.empty() ? 0 : 1;
}

}  // namespace canon::memo
