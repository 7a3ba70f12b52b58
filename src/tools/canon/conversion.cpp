#include "tools/canon/conversion.hpp"

#include <canon/context.hpp>

#include "tools/canon/options.hpp"
#include "tools/canon/stream.hpp"

namespace canon::cli {
namespace {

class Converter {
 public:
  Converter(const Conversion& conversion, bool of_records)
      : conversion_(conversion),
        layout_{.layout = conversion.options.layout},
        // A form is what gets signed, so nothing may follow it.
        ends_line_(of_records || conversion.options.form == Form::canon) {}

  // Gives the sink nothing if the input is refused.
  Result<void> run(std::string_view input, const Sink& sink) {
    const Options& options = conversion_.options;
    const bool from_text = conversion_.from == Content::text;
    if (conversion_.to == Content::bytes) {
      const Lookup value = reader_.from_text(input, options);
      if (value) sink(as_chars(value->bytes()));
      return value.error();
    }
    if (!conversion_.parts && options.layout == Layout::normal) {
      const auto text = from_text ? reader_.format_text(input, options)
                                  : reader_.to_text(as_bytes(input), options);
      if (text) sink(*text);
      if (text && ends_line_) sink("\n");
      return text.error();
    }
    const Lookup value = from_text ? reader_.from_text(input, options) : view(as_bytes(input));
    if (!value) return value.error();
    if (!conversion_.parts) return print(*value, sink);
    const auto parts = selector_.select(*value, *conversion_.parts);
    if (!parts) return parts.error();
    for (const View part : *parts) print(part, sink).value();
    return {};
  }

 private:
  Result<void> print(View value, const Sink& sink) {
    return printer_.print(value, layout_, sink).transform([&] { sink("\n"); });
  }

  const Conversion& conversion_;
  Options layout_;
  bool ends_line_;
  Context reader_;
  Context selector_;
  Context printer_;
};

// Takes the result in pieces, between begin() and end() for each stretch of the input.
class Destination {
 public:
  Destination() = default;
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  virtual ~Destination() = default;

  virtual void begin(std::string_view /*input*/, const Position& /*start*/) {}
  virtual void write(std::string_view piece) = 0;
  virtual void end() {}
};

class Printing final : public Destination {
 public:
  explicit Printing(Output& output) : output_(output) {}

  void write(std::string_view piece) override {
    printed_ |= !piece.empty();
    output_.write(piece);
  }
  [[nodiscard]] bool printed() const { return printed_; }

 private:
  Output& output_;
  bool printed_ = false;
};

class Comparing final : public Destination {
 public:
  void begin(std::string_view input, const Position& start) override {
    input_ = input;
    start_ = start;
    matched_ = 0;
  }
  void write(std::string_view piece) override {
    if (first_difference_) return;
    const std::string_view rest = input_.substr(matched_);
    if (rest.starts_with(piece)) {
      matched_ += piece.size();
    } else {
      matched_ += std::ranges::mismatch(rest, piece).in1 - rest.begin();
      differ();
    }
  }
  void end() override {
    if (!first_difference_ && matched_ != input_.size()) differ();
  }
  [[nodiscard]] std::optional<Position> first_difference() const { return first_difference_; }

 private:
  void differ() { first_difference_.emplace(start_).advance(input_.substr(0, matched_)); }

  std::string_view input_;
  Position start_;
  std::size_t matched_ = 0;
  std::optional<Position> first_difference_;
};

class ConversionJob final : public BatchJob {
 public:
  ConversionJob(const Conversion& conversion, Destination& destination)
      : converter_(conversion, true), destination_(destination) {}

  void prepare(Records records, std::vector<BadRecord>& bad) override {
    const Sink keep = [this](std::string_view piece) { results_.append(piece); };
    results_.restart(records);
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (const auto done = converter_.run(records[i], keep); !done)
        bad.push_back({i, done.error()});
      results_.end_record();
    }
  }

  void deliver(const RecordBatch& batch, std::size_t begin, std::size_t end) override {
    const Sink write = [this](std::string_view piece) { destination_.write(piece); };
    const std::string_view input = batch.own.text();
    if (begin == 0) destination_.begin(input, batch.own.position_of(input.data()));
    results_.send(begin, end, write,
                  [&](std::size_t i) { converter_.run(batch.records[i], write).value(); });
    if (end == batch.records.size()) destination_.end();
  }

 private:
  Converter converter_;
  Destination& destination_;
  ResultBuffer results_;
};

// Returns whether any record was bad.
bool convert_to(Destination& destination, const Arguments& arguments, const Conversion& conversion,
                Source& source, Output& output) {
  if (reads_records(arguments)) {
    RecordStream stream(arguments, output);
    stream.run<ConversionJob>(source, conversion, destination);
    return stream.bad_records() != 0;
  }
  const Document document(source);
  destination.begin(document.chars(), {});
  document.accept(Converter(conversion, false).run(document.chars(), [&](std::string_view piece) {
    destination.write(piece);
  }));
  destination.end();
  return false;
}

}  // namespace

Converted convert(const Arguments& arguments, Conversion conversion, Source& source,
                  Output& output) {
  if (conversion.to == Content::bytes && output.is_terminal()) {
    throw Failure("Canon bytes are not shown on a terminal; use --out FILE or a pipe");
  }
  const bool in_place = source.is_replaced_by(output);
  if (in_place) conversion.options.floats = Floats::exact;
  Printing printing(output);
  const bool had_bad_records = convert_to(printing, arguments, conversion, source, output);
  if (in_place && had_bad_records) {
    throw Failure(printable(source.name()) +
                  ": its bad records would be lost, so it was not replaced");
  }
  output.finish();
  return {printing.printed(), had_bad_records};
}

Compared compare_with_result(const Arguments& arguments, const Conversion& conversion,
                             Source& source) {
  Output unused;
  Comparing comparing;
  const bool had_bad_records = convert_to(comparing, arguments, conversion, source, unused);
  return {comparing.first_difference(), had_bad_records};
}

}  // namespace canon::cli
