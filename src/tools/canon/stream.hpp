// Doing a job on every record of an input, on many threads, with the results in order.
#pragma once

#include <functional>

#include "tools/canon/record_batch.hpp"

namespace canon::cli {

// What a command does to records. Each batch that is on its way has a job to itself.
class BatchJob {
 public:
  BatchJob() = default;
  BatchJob(const BatchJob&) = delete;
  BatchJob& operator=(const BatchJob&) = delete;
  virtual ~BatchJob() = default;

  // On any thread: works out a result for each record, or adds it to `bad`, in order.
  virtual void prepare(Records records, std::vector<BadRecord>& bad) = 0;

  // In the order of the input, on one thread at a time. deliver() gets each run of good records,
  // even an empty one, before, between and after the bad ones.
  virtual void deliver(const RecordBatch& batch, std::size_t begin, std::size_t end) = 0;
  virtual void pass_over(std::string_view /*bad_record*/) {}
};

// The records of a command's inputs, as --lines, --each, --keep-going and --jobs ask for them.
class RecordStream {
 public:
  using Reporter = std::function<void(const BadInput&)>;

  RecordStream(const Arguments& arguments, Output& output, Reporter reporter = report);

  // Each job is a Job(parts...). Returns how many records there were.
  template <class Job, class... Parts>
  std::uint64_t run(Source& source, Parts&... parts) {
    return run_jobs(source, [&] { return std::make_unique<Job>(parts...); });
  }

  // Throws, after all before the record has been delivered, or with --keep-going reports it.
  void refuse(const RecordBatch& batch, const BadRecord& bad);

  [[nodiscard]] std::uint64_t bad_records() const { return bad_records_; }
  // `verdict`, unless there was a bad record.
  [[nodiscard]] Exit outcome(Exit verdict = Exit::success) const {
    return bad_records_ == 0 ? verdict : Exit::error;
  }

 private:
  class Pipeline;
  using JobMaker = std::function<std::unique_ptr<BatchJob>()>;

  std::uint64_t run_jobs(Source& source, const JobMaker& make_job);

  Output& output_;
  Reporter reporter_;
  std::optional<std::string_view> each_;
  bool keeps_going_;
  unsigned threads_;
  std::uint64_t bad_records_ = 0;
};

}  // namespace canon::cli
