#include "tools/conform/adapter.hpp"

#include <canon/hash.hpp>

#include <algorithm>
#include <charconv>
#include <expected>
#include <format>

#include "tools/common/failure.hpp"
#include "tools/conform/capture.hpp"

namespace canon::conform {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kSpareOutput = 1 << 20;
constexpr std::size_t kLongestQuote = 240;

// The end of a traceback names the exception.
std::string end_of(std::string_view error) {
  error = error.substr(0, error.find_last_not_of('\n') + 1);
  if (error.size() <= kLongestQuote) return std::string(error);
  return std::format("...{}", error.substr(error.size() - kLongestQuote));
}

// What is wrong with the way it stopped, under either protocol.
std::optional<Answer> abnormal_stop(const os::Capture& run, std::chrono::seconds timeout) {
  if (run.outcome == os::Capture::Outcome::timed_out) {
    return Answer{Answer::Kind::killed, std::format("no answer in {} s", timeout.count())};
  }
  if (run.outcome == os::Capture::Outcome::too_much_output) {
    return Answer{Answer::Kind::killed, "output without end"};
  }
  if (run.ending.signal == 0) return std::nullopt;
  return Answer{Answer::Kind::broken, std::format("death by signal {}", run.ending.signal)};
}

std::vector<std::string> followed_by(std::vector<std::string> words,
                                     const std::vector<std::string>& more) {
  words.append_range(more);
  return words;
}

Answer ask_new_process(const AdapterSettings& settings, const Question& question) {
  const os::Capture run =
      os::capture(followed_by(settings.command, arguments_of(question.operation)), question.input,
                  {settings.timeout, kSpareOutput + question.expected.content.size()});
  Answer answer =
      abnormal_stop(run, settings.timeout)
          .value_or(read_answer(question.operation, run.ending.code, run.output, run.error));
  answer.error = end_of(run.error);
  return answer;
}

struct Reply {
  int status;
  std::string content;
};

// "ID STATUS HEX\n", and nothing else.
std::optional<Reply> parse_reply(std::string_view line, std::uint64_t id) {
  const std::string start = std::format("{} ", id);
  if (!line.starts_with(start) || !line.ends_with('\n')) return std::nullopt;
  line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
  std::uint8_t status = 0;
  const auto [end, error] = std::from_chars(line.begin() + start.size(), line.end(), status);
  if (error != std::errc() || (end != line.end() && *end != ' ')) return std::nullopt;
  return from_hex({end == line.end() ? end : end + 1, line.end()}).transform([&](auto content) {
    return Reply{status, std::move(content)};
  });
}

}  // namespace

// A ping follows each question, so that a crash, a hang or stray output just after the answer is
// blamed on that question and not on the next, however the two processes are scheduled.
class Adapter::BatchProcess {
 public:
  explicit BatchProcess(const AdapterSettings& settings)
      : child_(followed_by(settings.command, {"batch"})), timeout_(settings.timeout) {
    const auto greeting = request("ping", "", std::max(timeout_, 10s), kSpareOutput);
    if (greeting) return;
    const Answer& fault = greeting.error();
    std::string message =
        std::format("the command did not answer the first request of --batch, '{}': {}",
                    request_line(last_id_, "ping", ""), fault.content);
    if (!fault.stray_output.empty()) message += "; it printed " + cli::quoted(fault.stray_output);
    if (!error_.empty()) message += "; standard error ends " + cli::quoted(end_of(error_));
    throw cli::Failure(message);
  }

  Answer ask(const Question& question) {
    error_.clear();
    const auto reply = request(name(question.operation), question.input, timeout_,
                               2 * (kSpareOutput + question.expected.content.size()));
    const auto ping = reply ? request("ping", "", timeout_, kSpareOutput) : reply;
    usable_ = ping.has_value();
    Answer answer =
        usable_ ? read_answer(question.operation, reply->status, reply->content, reply->content)
                : ping.error();
    answer.error = end_of(usable_ && reply->status != 0 ? error_ + reply->content : error_);
    return answer;
  }

  [[nodiscard]] bool usable() const { return usable_; }

  void finish() { child_.exchange("", os::PipedChild::Until::end, {timeout_, kSpareOutput}); }

 private:
  std::expected<Reply, Answer> request(std::string_view operation, std::string_view input,
                                       std::chrono::seconds timeout, std::size_t most_output) {
    const os::Capture run = child_.exchange(request_line(++last_id_, operation, input) + '\n',
                                            os::PipedChild::Until::line, {timeout, most_output});
    error_ += run.error;
    // Whether the rest came with the first line or after it is a matter of timing.
    const std::string_view output = run.output;
    const std::string_view first = output.substr(0, output.find('\n') + 1);
    const auto reply = parse_reply(first, last_id_);
    const std::string_view stray = reply ? output.substr(first.size()) : output;

    auto fault = abnormal_stop(run, timeout);
    if (!fault && run.outcome == os::Capture::Outcome::ended) {
      fault = {Answer::Kind::broken,
               std::format("exit {} before its input ended", run.ending.code)};
    }
    if (!fault && reply && stray.empty()) return *reply;
    if (!fault) fault = {Answer::Kind::broken, "output other than one line 'ID STATUS HEX'"};
    fault->stray_output = stray.substr(0, std::min(stray.find('\n'), kLongestQuote));
    return std::unexpected(*std::move(fault));
  }

  os::PipedChild child_;
  std::chrono::seconds timeout_;
  std::uint64_t last_id_ = 0;
  std::string error_;  // since the last question was put
  bool usable_ = true;
};

std::string request_line(std::uint64_t id, std::string_view operation, std::string_view input) {
  return std::format("{} {} {}", id, operation, hex(as_bytes(input)));
}

Adapter::Adapter(AdapterSettings settings) : settings_(std::move(settings)) {}

Adapter::~Adapter() = default;

std::unique_ptr<Adapter::BatchProcess> Adapter::take_process() {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    auto process = std::move(idle_.back());
    idle_.pop_back();
    return process;
  }
  return std::make_unique<BatchProcess>(settings_);
}

Answer Adapter::ask(const Question& question) {
  if (!settings_.batch) return ask_new_process(settings_, question);
  auto process = take_process();
  Answer answer = process->ask(question);
  if (process->usable()) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(process));
  }
  return answer;
}

void Adapter::finish() {
  for (const auto& process : idle_) process->finish();
  idle_.clear();
}

}  // namespace canon::conform
