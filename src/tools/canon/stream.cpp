#include "tools/canon/stream.hpp"

#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "tools/canon/options.hpp"
#include "tools/canon/progress.hpp"
#include "tools/canon/record_reader.hpp"

namespace canon::cli {

// Every thread goes round the same loop: read a batch and draw a ticket, prepare the batch, hand it
// in. Batches are delivered in the order of their tickets, and at most two for each thread are on
// their way, so memory does not grow with the input. Whatever goes wrong waits for its turn too, so
// the outcome is that of a single thread.
class RecordStream::Pipeline {
 public:
  Pipeline(RecordStream& stream, Source& source, const JobMaker& make_job)
      : stream_(stream),
        make_job_(make_job),
        reader_(stream.each_ ? read_matches(source, *stream.each_) : read_in_turn(source)),
        most_helpers_(stream.threads_ - 1),
        early_(stream.threads_),
        progress_(source, stream.output_) {}

  std::uint64_t run() {
    work();
    // work() has seen under the lock that reading is over, so no helper is added any more.
    for (std::thread& helper : helpers_) helper.join();
    if (failure_) std::rethrow_exception(failure_);
    return records_;
  }

 private:
  struct Task {
    RecordBatch batch;
    std::uint64_t ticket = 0;
    std::unique_ptr<BatchJob> job;
    std::size_t prepared = 0;  // records; fewer than the batch has if one is too large
    std::vector<BadRecord> bad;
    std::exception_ptr thrown;
  };

  void work() {
    Task task;
    while (take_batch(task)) {
      try {
        if (!task.thrown) prepare(task);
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
      read_all_ = !reader_->read(task.batch);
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
  void add_helper_if_worthwhile(const RecordBatch& batch) {
    constexpr std::size_t kWorthSharing = 32 << 10;
    if (helpers_.size() == most_helpers_ || batch.excerpt().text().size() < kWorthSharing) return;
    try {
      helpers_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      most_helpers_ = helpers_.size();  // the system allows no more, and we need none
    }
  }

  void prepare(Task& task) const {
    reader_->find_records(task.batch);
    const Records records = task.batch.records;
    const auto too_large = [limit = task.batch.source->max_size()](std::string_view record) {
      return record.size() > limit;
    };
    task.prepared = std::ranges::find_if(records, too_large) - records.begin();
    task.bad.clear();
    if (!task.job) task.job = make_job_();
    task.job->prepare(records.first(task.prepared), task.bad);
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
      reader_->cancel();
    }
    ++turn_;
  }

  void deliver(const Task& task) {
    if (task.thrown) std::rethrow_exception(task.thrown);
    const RecordBatch& batch = task.batch;
    std::size_t next = 0;
    for (const BadRecord& bad : task.bad) {
      task.job->deliver(batch, next, bad.index);
      stream_.refuse(batch, bad);
      task.job->pass_over(batch.records[bad.index]);
      next = bad.index + 1;
    }
    task.job->deliver(batch, next, task.prepared);
    stream_.output_.flush();
    if (task.prepared < batch.records.size()) throw batch.too_large(task.prepared);
    records_ += batch.records.size();
    if (!batch.records.empty()) {
      progress_.show(batch.excerpt().offset_of(batch.records.back().data()), records_);
    }
  }

  RecordStream& stream_;
  const JobMaker& make_job_;
  std::unique_ptr<RecordReader> reader_;
  std::atomic<bool> stop_ = false;

  std::mutex reading_;  // guards this group and the reader
  bool read_all_ = false;
  std::uint64_t tickets_ = 0;
  std::vector<std::thread> helpers_;
  std::size_t most_helpers_;

  std::mutex delivering_;  // guards this group and the stream
  std::condition_variable turn_passed_;
  std::uint64_t turn_ = 0;
  std::vector<Task> early_;
  std::uint64_t records_ = 0;
  Progress progress_;
  std::exception_ptr failure_;
};

RecordStream::RecordStream(const Arguments& arguments, Output& output, Reporter reporter)
    : output_(output),
      reporter_(std::move(reporter)),
      each_(arguments.value(kEach)),
      keeps_going_(arguments.has(kKeepGoing)),
      threads_(jobs(arguments)) {}

std::uint64_t RecordStream::run_jobs(Source& source, const JobMaker& make_job) {
  // As in `fmt --lines log >> log`, which would never end.
  if (source.input().file().same_file(output_.file())) {
    throw Failure(printable(source.name()) + ": the input is also the output; --out can do that");
  }
  return Pipeline(*this, source, make_job).run();
}

void RecordStream::refuse(const RecordBatch& batch, const BadRecord& bad) {
  output_.flush();
  // After damage in a sequence, nothing shows where the next value starts.
  if (!keeps_going_ || batch.framing == Framing::sequence) throw batch.refusal(bad);
  reporter_(batch.refusal(bad));
  ++bad_records_;
}

}  // namespace canon::cli
