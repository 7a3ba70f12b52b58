#include <exception>
#include <system_error>
#include <thread>

#include "tools/common/host.hpp"
#include "tools/common/interrupts.hpp"
#include "tools/memo/aside.hpp"
#include "tools/memo/commands.hpp"
#include "tools/memo/lookup.hpp"
#include "tools/memo/output_lock.hpp"
#include "tools/memo/restore.hpp"
#include "tools/memo/snapshot.hpp"
#include "tools/memo/store.hpp"

namespace canon::memo {
namespace {

// How long a process that the command left behind may keep its output open.
constexpr std::chrono::seconds kTimeToCloseOutput{1};

void stop_if_interrupted() {
  if (os::interruption() != 0) throw Interrupted{os::interruption()};
}

// A run from the moment that it has the lock on its outputs.
class Run {
 public:
  Run(const Job& job, const StandardInput& input, OutputLock& lock)
      : job_(job), input_(input), lock_(lock), hashes_(job.cache, job.site()), log_(job.cache) {
    for (const Output& output : job.outputs) asides_.emplace_back(job, output);
  }

  int perform(Clock::time_point start) {
    job_.cache.sweep_if_idle();
    {
      const os::Descriptor shared = share_cache();
      for (const Aside& aside : asides_) aside.finish_earlier_run(hashes_);
    }
    const Snapshot snapshot = Snapshot::take(job_, input_, hashes_);
    std::vector<std::string> reasons;
    try {
      if (!snapshot.not_cached && try_to_hit(snapshot.key, start)) return 0;
      reasons = snapshot.not_cached ? std::vector{*snapshot.not_cached}
                                    : miss_reasons(job_, snapshot.key);
    } catch (const Damage& damage) {
      say(damage.what());
      reasons = {"its stored result is damaged"};
    }
    status("miss " + job_.label() + ": " + reasons[0] +
           (reasons.size() > 1 ? " (and " + std::to_string(reasons.size() - 1) + " more)" : ""));
    // A change within the same tick of the clock as the last one would leave no trace.
    std::this_thread::sleep_for(snapshot.time_to_settle());
    return miss();
  }

 private:
  [[nodiscard]] os::Descriptor share_cache() const { return job_.cache.lock(os::Sharing::shared); }

  void status(const std::string& message) const {
    if (!job_.options.quiet) say(message);
  }

  bool try_to_hit(const Key& key, Clock::time_point start) {
    os::Descriptor shared = share_cache();
    const std::optional<StoredRun> stored = find_run(job_.cache, key);
    if (!stored) return false;
    const Replay replay(job_.cache, stored->log);
    const std::size_t files = restore(job_, *stored, hashes_);
    stop_if_interrupted();
    os::touch(job_.cache.path(Shelf::runs, stored->key));
    hashes_.save();
    // The reader of the replay may take its time.
    shared.close();
    lock_.unlock();
    status("hit " + job_.label() + ": restored " + show_files(files) + " in " +
           show_time(Clock::now() - start) + " (the run took " +
           show_time(std::chrono::nanoseconds(stored->took)) + ")");
    replay.play();
    return true;
  }

  int miss() {
    std::exception_ptr failure;
    std::optional<std::string> not_cached;
    {
      const os::DeferredInterrupts deferred;
      try {
        run_command();
        not_cached = how_it_failed();
      } catch (...) {
        failure = std::current_exception();
        relay_.reset();
      }
      const bool succeeded = !failure && !not_cached;
      for_each_aside(failure, [&](const Aside& a) { succeeded ? a.let_go() : a.put_back(); });
    }
    if (!failure && !not_cached) not_cached = why_not_to_store();

    const os::Descriptor shared = share_cache();
    if (!failure && !not_cached) not_cached = try_to_store();
    if (not_cached) status("not cached: " + *not_cached);
    // After the store, since what the command wrote again then has a copy in the cache.
    for_each_aside(failure, [&](const Aside& aside) { aside.clear(hashes_); });
    hashes_.save();
    // What the command left running has inherited the lock's file, so the guard stays until now.
    lock_.unlock();
    if (relay_) relay_->release();

    if (failure) std::rethrow_exception(failure);
    stop_if_interrupted();
    if (result_.write_failure) throw Failure(*result_.write_failure);
    return result_.ending.code;
  }

  // One output's trouble does not keep the others from their step.
  template <class Step>
  void for_each_aside(std::exception_ptr& failure, Step step) const {
    for (const Aside& aside : asides_) {
      try {
        step(aside);
      } catch (const std::exception& trouble) {
        if (failure) {
          say(trouble.what());
        } else {
          failure = std::current_exception();
        }
      }
    }
  }

  void start_command() {
    const std::string program = job_.program();
    try {
      relay_.emplace(
          os::Launch{
              .arguments = job_.options.command, .program = program, .held = lock_.file().number()},
          input_.feed);
    } catch (const std::system_error& failure) {
      // The program is there, so these two are about its first line.
      const char* hint = "";
      if (failure.code() == std::errc::executable_format_error) hint = "; a script needs a #! line";
      if (failure.code() == std::errc::no_such_file_or_directory) {
        hint = "; its #! line names no program, or has a Windows line end";
      }
      throw Failure(std::string("cannot run ") + failure.what() + hint);
    }
  }

  void run_command() {
    for (const Aside& aside : asides_) aside.take();
    before_ = Snapshot::take(job_, input_, hashes_, &watch_);
    for (const Output& output : job_.outputs) watch_.add_output(output.place);
    lock_.sign();
    stop_if_interrupted();
    const Clock::time_point start = Clock::now();
    start_command();
    watch_.follow();
    const auto record = [&](os::Stream stream, std::string_view text) {
      if (!before_.not_cached) log_.add(stream, text);
    };
    result_ = relay_->run(record, kTimeToCloseOutput);
    took_ = Clock::now() - start;
  }

  [[nodiscard]] std::optional<std::string> how_it_failed() const {
    const os::Ending& ending = result_.ending;
    if (os::interruption() != 0)
      return "interrupted by signal " + std::to_string(os::interruption());
    if (ending.signal != 0)
      return "the command was killed by signal " + std::to_string(ending.signal);
    if (ending.code != 0) return "the command failed with exit code " + std::to_string(ending.code);
    return std::nullopt;
  }

  std::optional<std::string> why_not_to_store() {
    if (before_.not_cached) return before_.not_cached;
    if (result_.write_failure) return "what the command printed could not be passed on";
    if (result_.left_open) return "the command left a process running that holds its output open";
    if (result_.input_arrived) {
      return "standard input is a pipe whose data or end came late (see --no-stdin)";
    }
    std::optional<std::string> change;
    try {
      change = before_.change_in(Snapshot::take(job_, input_, hashes_));
      if (!change) change = watch_.disturbance();
    } catch (const std::runtime_error& failure) {
      return std::string("an input changed during the run: ") + failure.what();
    }
    return change ? std::optional(*change + " during the run") : std::nullopt;
  }

  std::optional<std::string> try_to_store() {
    try {
      store(job_, before_.key, log_, took_, hashes_);
      return std::nullopt;
    } catch (const std::runtime_error& failure) {
      return failure.what();
    }
  }

  const Job& job_;
  const StandardInput& input_;
  OutputLock& lock_;
  FileHashes hashes_;
  std::vector<Aside> asides_;

  // Only for a miss.
  Watch watch_{job_};
  Snapshot before_;
  LogRecorder log_;
  std::optional<os::Relay> relay_;
  os::Relay::Result result_;
  Clock::duration took_{};
};

}  // namespace

int run(const Options& options) {
  const Job job(options);
  std::vector<std::string> places;
  places.reserve(job.outputs.size());
  for (const Output& output : job.outputs) places.push_back(output.place);
  OutputLock lock(job.state, places);
  lock.lock(options.lock_wait, options.quiet);

  // Nothing is looked at before the lock is held, so nothing is out of date after a wait for it.
  const Clock::time_point start = Clock::now();
  os::enter_folder(job.folder);  // which the run that we waited for may have made anew
  job.check_outputs();
  const StandardInput input = StandardInput::examine(options.no_stdin);
  return Run(job, input, lock).perform(start);
}

}  // namespace canon::memo
