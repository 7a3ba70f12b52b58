#include "value/piece_hash.hpp"

#ifndef __wasi__

#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "value/piece_plan.hpp"
#include "value/sha256.hpp"
#include "value/view_access.hpp"

namespace canon::inline CANON_ABI {
namespace detail {

constinit std::atomic<std::size_t> least_piece_size = std::size_t{128} << 10;

namespace {

// Only one at a time can hash, and a few keep that one busy.
constexpr std::size_t kMostThreads = 4;

// Parses a piece in brackets that put it at its true depth, and gives errors their true offsets.
class PieceParser {
 public:
  struct Parsed {
    Lookup document;
    Bytes children{};
  };

  PieceParser(const TextSource& text, const Options& options, PieceMemory& memory)
      : text_(text), options_(options), context_(memory.context), buffer_(memory.text) {}

  Parsed parse(const TextPiece& piece) {
    if (piece.ranges.empty()) return {Error{}};
    if (const std::optional<Error> early = early_fault(piece)) return {*early};
    Lookup document = context_.from_text(gather(piece, piece.ranges), options_);
    if (!document) return {in_text(document.error(), piece)};
    const std::uint8_t* children = begin_of(*document);
    Item header{Kind::null, 1, children};
    for (std::size_t i = 0; i < piece.depth; ++i) header = read_item(header.next);
    // As where there is nothing between two commas.
    if (header.size() != piece.count) {
      return {Error{Status::text_syntax, static_cast<std::size_t>(piece.ranges.back().end)}};
    }
    const Bytes bytes(header.next, end_of(*document));
    return {std::move(document), bytes};
  }

 private:
  std::string_view gather(const TextPiece& piece, std::span<const TextRange> ranges,
                          bool closes = true) {
    std::uint64_t size = 2 * piece.depth;
    for (const TextRange& range : ranges) size += range.size() + 1;
    char* const start = buffer_.reserve(static_cast<std::size_t>(size));
    char* out = std::fill_n(start, piece.depth, '[');
    if (piece.inside == Kind::map) out[-1] = '{';
    for (const TextRange& range : ranges) {
      out = text_.copy(range, out);
      *out++ = ',';
    }
    --out;
    if (closes && ranges.back().end < text_.size()) {
      *out++ = piece.inside == Kind::map ? '}' : ']';
      out = std::fill_n(out, piece.depth - 1, ']');
    }
    return {start, out};
  }

  static Error in_text(Error error, const TextPiece& piece) {
    if (!is_text(error.status)) return error;
    std::uint64_t offset = error.offset - piece.depth;
    const TextRange* range = piece.ranges.data();
    for (; range != &piece.ranges.back() && offset > range->size(); ++range)
      offset -= range->size() + 1;
    return {error.status, static_cast<std::size_t>(range->begin + std::min(offset, range->size()))};
  }

  // After a lost quote or bracket, all the rest of a file may seem to be one piece. So a long one
  // is first tried in part, up to a comma, which can cut no token but a string.
  std::optional<Error> early_fault(const TextPiece& piece) {
    const TextRange range = piece.ranges.front();
    for (std::uint64_t size = 32 * least_piece_size;
         !text_.is_in_memory() && size <= range.size() / 4; size *= 4) {
      const std::string_view part = gather(piece, std::array{range.first(size)}, false);
      const Error error = context_.from_text(part.substr(0, part.rfind(',') + 1), options_).error();
      if (error.status != Status::text_unexpected_end) return in_text(error, piece);
    }
    return std::nullopt;
  }

  const TextSource& text_;
  const Options& options_;
  Context& context_;
  Scratch<char>& buffer_;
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
        parsed_(memory.size()) {}

  void work() noexcept {
    std::unique_lock lock(mutex_);
    try {
      while (!thrown_) {
        if (!is_hashing_ && slot(hashed_)) {
          hash_next(lock);
        } else if (taken_ == pieces_.size()) {
          break;
        } else if (taken_ - hashed_ < parsed_.size()) {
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
  std::optional<PieceParser::Parsed>& slot(std::size_t piece) {
    return parsed_[piece % parsed_.size()];
  }

  void parse_next(std::unique_lock<std::mutex>& lock) {
    const std::size_t index = taken_++;
    const TextPiece& piece = pieces_[index];
    const bool matters =
        !fault_ || (!piece.ranges.empty() && piece.ranges.front().begin <= fault_->offset);
    lock.unlock();
    PieceParser parser(text_, options_, memory_[index % memory_.size()]);
    PieceParser::Parsed parsed = matters ? parser.parse(piece) : PieceParser::Parsed{Error{}};
    lock.lock();
    const Error error = parsed.document.error();
    if (error.status != Status::ok && (!fault_ || error.offset < fault_->offset ||
                                       (error.offset == fault_->offset && fault_is_the_plans_))) {
      fault_ = error;
      fault_is_the_plans_ = false;
    }
    slot(index) = std::move(parsed);
  }

  void hash_next(std::unique_lock<std::mutex>& lock) {
    is_hashing_ = true;
    const Bytes children = slot(hashed_)->children;
    const Bytes prefix = as_bytes(pieces_[hashed_].prefix);
    lock.unlock();
    sha_.add(prefix).add(children);
    lock.lock();
    slot(hashed_++).reset();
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
  std::vector<std::optional<PieceParser::Parsed>> parsed_;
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
  memory.resize(2 * threads);
  if (plan.pieces.size() == 1 && text.is_in_memory()) {
    return memory[0].context.hash_text(text.view({0, text.size()}, memory[0].text), one_thread);
  }

  Pipeline pipeline(text, one_thread, plan, memory);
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
