#include "measure.hpp"

#include <algorithm>
#include <chrono>

namespace bench {
namespace {

// Each benchmark is named by the index of its job.
class Recorder : public benchmark::BenchmarkReporter {
 public:
  explicit Recorder(std::size_t jobs) : times(jobs) {}

  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      times[std::stoul(run.run_name.function_name)].push_back(run.real_accumulated_time /
                                                              static_cast<double>(run.iterations));
    }
  }

  std::vector<Times> times;
};

// One pass does not bring a scattered tree back into the last cache after other jobs have run.
void warm_up(const Job& job) {
  using Clock = std::chrono::steady_clock;
  const auto enough = Clock::now() + std::chrono::milliseconds(20);
  for (int pass = 0; pass < 3 && Clock::now() < enough; ++pass) job.run();
}

double median(std::vector<double> numbers) {
  std::ranges::sort(numbers);
  return numbers[numbers.size() / 2];
}

}  // namespace

std::vector<Times> time_in_turns(const std::vector<Job>& jobs, Effort effort) {
  if (jobs.empty()) return {};
  Recorder recorder(jobs.size());
  const Job* in_cache = nullptr;
  for (const Job& job : jobs) {
    const auto timed = [&](benchmark::State& state) {
      if (std::exchange(in_cache, &job) != &job) warm_up(job);
      while (state.KeepRunning()) job.run();
    };
    benchmark::RegisterBenchmark(std::to_string(&job - jobs.data()).c_str(), timed)
        ->MinTime(effort.slice_seconds)
        ->UseRealTime();
  }
  for (int round = 0; round < effort.rounds; ++round)
    benchmark::RunSpecifiedBenchmarks(&recorder, ".");
  benchmark::ClearRegisteredBenchmarks();
  return recorder.times;
}

double typical_seconds(const Times& times, const Times& beside) {
  std::vector<double> ratios(times.size());
  std::ranges::transform(times, beside, ratios.begin(), std::divides());
  return median(beside) * median(ratios);
}

}  // namespace bench
