#include "value/piece_hash.hpp"

#ifndef __wasi__

#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "value/piece_plan.hpp"
#include "value/sha256.hpp"
#include "value/workspace.hpp"

namespace canon::inline CANON_ABI {
namespace detail {

constinit std::atomic<std::size_t> least_piece_size = std::size_t{128} << 10;

namespace {

// Only one at a time can hash, and a few keep that one busy.
constexpr std::size_t kMostThreads = 4;

// Parses a piece as a container at its true depth, and gives errors their true offsets.
class PieceParser {
 public:
  PieceParser(const TextSource& text, const Options& options, const TextPiece& piece,
              PieceMemory& memory)
      : text_(text), options_(options), piece_(piece), memory_(memory) {}

  Error parse() {
    if (piece_.ranges.empty()) return {};
    if (const std::optional<Error> early = early_fault()) return *early;
    const TextRange first = piece_.ranges.front();
    if (!has_brackets()) return parse(text_.view(first, memory_.text));
    const bool is_in_place =
        text_.is_in_memory() && piece_.ranges.size() == 1 && first.end < text_.size();
    const Error error =
        is_in_place
            ? parse(text_.view({first.begin - 1, first.end + 1}, memory_.text), piece_.inside)
            : parse(gather(piece_.ranges));
    // As where there is nothing between two commas.
    if (error.status == Status::ok && memory_.work->pending().is_empty_container())
      return {Status::text_syntax, static_cast<std::size_t>(first.end)};
    return error;
  }

  // After it has been parsed with no fault.
  void hash(Sha256& sha) const {
    sha.add(as_bytes(piece_.prefix));
    if (piece_.ranges.empty()) return;
    std::size_t header = has_brackets() ? 1 + varint_size(piece_.count) : 0;
    memory_.work->pending().read([&](Bytes part) {
      const std::size_t skipped = std::min(header, part.size());
      header -= skipped;
      sha.add(part.subspan(skipped));
    });
  }

 private:
  [[nodiscard]] bool has_brackets() const { return piece_.inside != Kind::null; }

  Error parse(std::string_view part, Kind inside = Kind::null) {
    const Surroundings surroundings{
        static_cast<std::uint8_t>(has_brackets() ? piece_.depth - 1 : 0), inside};
    const Error error = memory_.work->parse(part, options_, false, surroundings);
    if (!is_text(error.status)) return error;
    std::uint64_t offset = error.offset - (has_brackets() ? 1 : 0);
    const TextRange* range = piece_.ranges.data();
    for (; range != &piece_.ranges.back() && offset > range->size(); ++range)
      offset -= range->size() + 1;
    return {error.status, static_cast<std::size_t>(range->begin + std::min(offset, range->size()))};
  }

  std::string_view gather(std::span<const TextRange> ranges, bool closes = true) {
    std::uint64_t size = 1;
    for (const TextRange& range : ranges) size += range.size() + 1;
    char* const start = memory_.text.reserve(static_cast<std::size_t>(size));
    char* out = start;
    if (has_brackets()) *out++ = piece_.inside == Kind::map ? '{' : '[';
    for (const TextRange& range : ranges) {
      out = text_.copy(range, out);
      *out++ = ',';
    }
    --out;
    if (closes && ranges.back().end < text_.size()) *out++ = piece_.inside == Kind::map ? '}' : ']';
    return {start, out};
  }

  // After a lost quote or bracket, all the rest of a file may seem to be one piece. So a long one
  // is first tried in part, up to a comma, which can cut no token but a string.
  std::optional<Error> early_fault() {
    const TextRange range = piece_.ranges.front();
    for (std::uint64_t size = 32 * least_piece_size;
         !text_.is_in_memory() && size <= range.size() / 4; size *= 4) {
      const std::string_view part = gather(std::array{range.first(size)}, false);
      const Error error = parse(part.substr(0, part.rfind(',') + 1));
      if (error.status != Status::text_unexpected_end) return error;
    }
    return std::nullopt;
  }

  const TextSource& text_;
  const Options& options_;
  const TextPiece& piece_;
  PieceMemory& memory_;
};

// Each thread hashes the next piece if that is ready and no other is hashing, and else parses one.
class Pipeline {
 public:
  Pipeline(const TextSource& text, const Options& options, const PiecePlan& plan,
           std::span<PieceMemory> memory)
      : text_(text),
        options_(options),
        pieces_(plan.pieces),
        memory_(memory),
        fault_(plan.fault),
        is_parsed_(memory.size()) {}

  void work() noexcept {
    std::unique_lock lock(mutex_);
    try {
      while (!thrown_) {
        if (!is_hashing_ && is_parsed_[slot(hashed_)]) {
          hash_next(lock);
        } else if (taken_ == pieces_.size()) {
          break;
        } else if (taken_ - hashed_ < memory_.size()) {
          parse_next(lock);
        } else {
          progress_.wait(lock);
        }
      }
    } catch (...) {
      if (!lock) lock.lock();
      thrown_ = std::current_exception();
      progress_.notify_all();
    }
  }

  // Once all threads are done.
  Result<Digest> result() {
    if (thrown_) std::rethrow_exception(thrown_);
    if (fault_) return *fault_;
    return sha_.finish();
  }

 private:
  [[nodiscard]] std::size_t slot(std::size_t piece) const { return piece % memory_.size(); }
  [[nodiscard]] PieceParser parser_of(std::size_t piece) const {
    return {text_, options_, pieces_[piece], memory_[slot(piece)]};
  }

  void parse_next(std::unique_lock<std::mutex>& lock) {
    const std::size_t index = taken_++;
    const TextPiece& piece = pieces_[index];
    const bool matters =
        !fault_ || (!piece.ranges.empty() && piece.ranges.front().begin <= fault_->offset);
    lock.unlock();
    const Error error = matters ? parser_of(index).parse() : Error{};
    lock.lock();
    if (error.status != Status::ok && (!fault_ || error.offset < fault_->offset ||
                                       (error.offset == fault_->offset && fault_is_the_plans_))) {
      fault_ = error;
      fault_is_the_plans_ = false;
    }
    is_parsed_[slot(index)] = true;
  }

  void hash_next(std::unique_lock<std::mutex>& lock) {
    is_hashing_ = true;
    const PieceParser parser = parser_of(hashed_);
    const bool matters = !fault_;
    lock.unlock();
    if (matters) parser.hash(sha_);
    lock.lock();
    is_parsed_[slot(hashed_++)] = false;
    is_hashing_ = false;
    progress_.notify_all();
  }

  const TextSource& text_;
  const Options& options_;
  const std::span<const TextPiece> pieces_;
  const std::span<PieceMemory> memory_;  // for each slot
  Sha256 sha_;

  std::mutex mutex_;  // guards all below
  std::condition_variable progress_;
  std::optional<Error> fault_;
  bool fault_is_the_plans_ = true;
  std::exception_ptr thrown_;
  std::vector<bool> is_parsed_;  // for each slot
  std::size_t taken_ = 0;
  std::size_t hashed_ = 0;
  bool is_hashing_ = false;
};

}  // namespace

Result<Digest> hash_in_pieces(const TextSource& text, const Options& options,
                              std::vector<PieceMemory>& memory) {
  // Larger pieces keep the plan of a huge text small.
  const auto piece_size = std::max<std::size_t>(least_piece_size, text.size() >> 16);
  const PiecePlan plan = plan_pieces(text, piece_size);
  const Options one_thread{.floats = options.floats, .strict_json = options.strict_json};
  const std::size_t threads =
      std::clamp<std::size_t>(options.threads, 1, std::min(kMostThreads, plan.pieces.size()));
  memory.resize(std::max(memory.size(), 2 * threads));

  Pipeline pipeline(text, one_thread, plan, std::span(memory).first(2 * threads));
  const auto work = [&pipeline] { pipeline.work(); };
  {
    std::vector<std::jthread> helpers;
    try {
      while (helpers.size() + 1 < threads) helpers.emplace_back(work);
    } catch (const std::system_error&) {
      // Fewer threads will do.
    }
    work();
  }
  return pipeline.result();
}

}  // namespace detail

Result<Digest> hash_text(const ReadAt& read, const Options& options) {
  if (!detail::is_plain_hash(options)) return Error{Status::bad_argument};
  std::vector<detail::PieceMemory> memory;
  return detail::hash_in_pieces(detail::TextSource(read), options, memory);
}

}  // namespace canon::inline CANON_ABI

#endif
