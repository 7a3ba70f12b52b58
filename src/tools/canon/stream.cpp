#include "tools/canon/stream.hpp"

#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "tools/canon/progress.hpp"
#include "tools/canon/record_failure.hpp"

namespace canon::cli {
namespace {

// Every thread goes round the same loop: read a batch and draw a ticket, convert the batch, hand it
// in. Batches are delivered in the order of their tickets, and at most two for each thread are on
// their way, so memory does not grow with the input. Whatever goes wrong waits for its turn too, so
// the outcome is that of a single thread.
class Pipeline {
 public:
  Pipeline(const Stream& stream, Source& input, Output& output)
      : stream_(stream),
        input_(input),
        output_(output),
        reader_(input, stream.framing, stop_),
        most_helpers_(stream.threads - 1),
        early_(stream.threads),
        progress_(input, output) {}

  void run() {
    work();
    // work() has seen under the lock that reading is over, so no helper is added any more.
    for (std::thread& helper : helpers_) helper.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Task {
    Batch batch;
    std::uint64_t ticket = 0;
    os::Block results;
    std::size_t converted = 0;  // records; fewer than the batch has if one is bad
    Error refused;              // why, unless it is too large
    std::exception_ptr thrown;
  };

  void work() {
    Scratch scratch;
    Task task;
    while (take_batch(task)) {
      try {
        if (!task.thrown) convert(task, scratch);
      } catch (const std::exception&) {
        task.thrown = std::current_exception();
      }
      hand_in(task);
    }
  }

  bool take_batch(Task& task) {
    const std::lock_guard lock(reading_);
    if (stop_ || read_all_) return false;
    try {
      read_all_ = !reader_.read(task.batch);
      if (read_all_) return false;
      add_helper_if_worthwhile(task.batch);
    } catch (const std::exception&) {
      task.thrown = std::current_exception();
      read_all_ = true;
    }
    task.ticket = tickets_++;
    return true;
  }

  // A small input is over before a thread has started.
  void add_helper_if_worthwhile(const Batch& batch) {
    constexpr std::size_t kWorthSharing = 32 << 10;
    if (helpers_.size() == most_helpers_ || batch.data.size() < kWorthSharing) return;
    try {
      helpers_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      most_helpers_ = helpers_.size();  // the system allows no more, and we need none
    }
  }

  void convert(Task& task, Scratch& scratch) const {
    reader_.find_records(task.batch);
    task.results.truncate(0);
    task.converted = 0;
    for (const std::string_view record : task.batch.records) {
      const bool fits = record.size() <= input_.max_size();
      // The remains of a damaged sequence can be of any size, and the damage is the better news.
      if (!fits && (stream_.framing == Framing::lines || check(as_bytes(record)))) return;
      const auto result = stream_.job.convert(scratch, record);
      if (!result) {
        task.refused = result.error();
        return;
      }
      task.results.append(*result);
      task.results.append(stream_.job.ending);
      ++task.converted;
    }
  }

  // A task that is early is left for the thread whose turn it is, so that a quick core need not
  // keep step with a slow one. It is exchanged for one that has been delivered.
  void hand_in(Task& task) {
    std::unique_lock lock(delivering_);
    turn_passed_.wait(lock, [&] { return task.ticket - turn_ <= early_.size(); });
    if (task.ticket != turn_) return std::swap(task, place_for(task.ticket));
    take_turn(task);
    while (place_for(turn_).ticket == turn_) take_turn(place_for(turn_));
    lock.unlock();
    turn_passed_.notify_all();
  }

  Task& place_for(std::uint64_t ticket) { return early_[ticket % early_.size()]; }

  void take_turn(const Task& task) {
    try {
      if (!stop_) deliver(task);
    } catch (const std::exception&) {
      failure_ = std::current_exception();
      stop_ = true;
    }
    ++turn_;
  }

  void deliver(const Task& task) {
    if (task.thrown) std::rethrow_exception(task.thrown);
    const Batch& batch = task.batch;
    if (stream_.deliver) {
      stream_.deliver(std::span(batch.records).first(task.converted), task.results.view());
    } else {
      output_.write(task.results.view());
    }
    output_.flush();
    if (task.converted < batch.records.size() || batch.next_is_too_large) {
      throw record_failure({input_, stream_.framing, done_, batch, task.converted}, task.refused);
    }
    done_.bytes += batch.data.size();
    done_.lines += batch.line_feeds;
    done_.records += batch.records.size();
    progress_.show(done_.bytes, done_.records);
  }

  const Stream& stream_;
  Source& input_;
  Output& output_;
  std::atomic<bool> stop_ = false;

  std::mutex reading_;  // guards this group
  BatchReader reader_;
  bool read_all_ = false;
  std::uint64_t tickets_ = 0;
  std::vector<std::thread> helpers_;
  std::size_t most_helpers_;

  std::mutex delivering_;  // guards this group and the output
  std::condition_variable turn_passed_;
  std::uint64_t turn_ = 0;
  std::vector<Task> early_;
  Tally done_;
  Progress progress_;
  std::exception_ptr failure_;
};

}  // namespace

void run(const Stream& stream, Source& input, Output& output) {
  // As in `fmt --lines log >> log`, which would never end.
  if (input.file().same_file(output.file())) {
    throw Failure(printable(input.name()) + ": the input is also the output; --out can do that");
  }
  Pipeline(stream, input, output).run();
}

}  // namespace canon::cli
