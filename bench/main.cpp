// canon-bench: times each operation of libcanon beside its baseline.
#include <absl/flags/flag.h>
#include <absl/flags/parse.h>
#include <absl/flags/usage.h>
#include <openssl/crypto.h>
#include <canon/codec.hpp>
#include <canon/convert.hpp>

#include <fnmatch.h>
#include <cmath>
#include <deque>
#include <fstream>
#include <map>
#include <print>

#include "derived.hpp"
#include "measure.hpp"

using Words = std::vector<std::string>;

ABSL_FLAG(Words, ops, {"*"}, "operations, as shell patterns; --list names them");
ABSL_FLAG(bool, list, false, "name the operations, and time nothing");
ABSL_FLAG(Words, inputs, {"*"}, "only the inputs whose names contain one of these");
ABSL_FLAG(Words, sets, {},
          "inputs beside the folders: generated (the default with no folder), awkward");
ABSL_FLAG(int, rounds, 5, "how many turns each side gets");
ABSL_FLAG(double, slice, 0.003, "the least seconds in a turn");
ABSL_FLAG(bool, alone, false, "time no baseline, for a profiler");
ABSL_FLAG(bool, json, false, "print JSON Lines");
ABSL_FLAG(std::string, save, "", "write the inputs into this folder, and time nothing");

namespace bench {
namespace {

using MakeJob = Job (*)(const Input&);

// A speed is the baseline's time over ours. A cost, for a baseline that does less or is our own, is
// ours over the baseline's.
enum class Ratio { speed, cost };

struct Operation {
  const char* name;
  const char* title;
  MakeJob ours;
  const char* against;
  MakeJob baseline;
  Derived (*derive)(const Input&) = as_it_is;
  Ratio ratio = Ratio::speed;
};

constexpr const char* kParseSortHash = "simdjson+sort+SHA-256";

// clang-format off
constexpr Operation kOperations[] = {
  {"from-text", "Text to bytes", ours::from_text,
   "simdjson+sort", baseline::parse_and_sort},
  {"hash-text", "Hash of text", ours::hash_text,
   kParseSortHash, baseline::parse_sort_and_hash},
  {"hash-many", "Hashes of many records in one call", ours::hash_many,
   kParseSortHash, baseline::parse_sort_and_hash, if_records},
  {"hash-threads", "Hash of 10 MB or more, on two threads", ours::hash_on_two_threads,
   kParseSortHash, baseline::parse_sort_and_hash, enlarged},
  {"jcs", "RFC 8785 from text", ours::jcs,
   "simdjson parse+minify", baseline::parse_and_minify},
  {"check", "Check", ours::check,
   "msgpack walk", baseline::walk},
  {"to-text", "Bytes to text", ours::to_text,
   "simdjson minify", baseline::minify},
  {"decode", "Decode to a Value", ours::decode,
   "msgpack unpack", baseline::unpack},
  {"encode-decoded", "Encode a decoded Value", ours::encode_decoded,
   "msgpack pack", baseline::pack_tree},
  {"encode-built", "Encode a built Value", ours::encode_built,
   "msgpack pack", baseline::pack_tree},
  {"writer", "Writer", ours::write,
   "msgpack packer calls", baseline::pack_calls},
  {"writer-c", "Writer, from C", ours::write_in_c,
   "msgpack packer calls", baseline::pack_calls},
  {"structs", "Encode structs", ours::write_structs,
   "msgpack pack", baseline::pack_structs, if_orders},
  {"decode-structs", "Decode structs", ours::read_structs,
   "msgpack unpack", baseline::unpack_structs, if_orders},
  {"hash-floor", "Hash of text", ours::hash_text,
   "SHA-256 alone", baseline::sha256_alone, as_it_is, Ratio::cost},
  {"matrix", "Matrix form", ours::matrix,
   "our RFC 8785", ours::exact_jcs, with_small_integers, Ratio::cost},
  {"tuf", "TUF form", ours::tuf,
   "our RFC 8785", ours::exact_jcs, with_small_integers, Ratio::cost},
  {"signature", "RFC 8785 less a signature", ours::jcs_less_signature,
   "our RFC 8785", ours::jcs_with_signature, with_signature, Ratio::cost},
  {"get", "Select by a path", ours::get,
   "our check", ours::check, if_one_container, Ratio::cost},
  {"without", "Leave out a path", ours::without,
   "our check", ours::check, if_one_container, Ratio::cost},
  {"many-paths", "Compile and leave out 40,000 paths", ours::without_many,
   "our check", ours::check, if_many_values, Ratio::cost},
  {"diff", "Diff", ours::diff,
   "our check of both", ours::check_two, if_one_container, Ratio::cost},
};
// clang-format on

// Seconds for one pass over an input; 0 for what was not timed. The baseline of an awkward shape is
// the same operation on as many bytes of the ordinary document.
struct Row {
  std::string operation, title, against;
  bool is_cost = false;
  std::string family, input;
  std::size_t text_size = 0, documents = 0;
  double ours = 0, baseline = 0;

  [[nodiscard]] bool is_awkward() const { return family == "awkward"; }
  [[nodiscard]] double ratio() const { return is_cost ? ours / baseline : baseline / ours; }
};
CANON_FIELDS(Row, operation, title, against, is_cost, family, input, text_size, documents, ours,
             baseline)

bool matches(const Words& patterns, const std::string& around, const std::string& name) {
  return std::ranges::any_of(patterns, [&](std::string pattern) {
    return fnmatch(pattern.insert(0, around).append(around).c_str(), name.c_str(), 0) == 0;
  });
}

std::vector<Source> sources_of_set(const std::string& set) {
  if (set == "generated") return generated_sources();
  if (set == "awkward") return awkward_sources();
  throw std::runtime_error("there is no set named " + set);
}

std::vector<Source> chosen_sources(std::span<char* const> folders) {
  Words sets = absl::GetFlag(FLAGS_sets);
  if (sets.empty() && folders.empty()) sets = {"generated"};
  std::vector<Source> all;
  const auto add = std::back_inserter(all);
  for (const char* folder : folders) std::ranges::copy(folder_sources(folder), add);
  for (const std::string& set : sets) std::ranges::copy(sources_of_set(set), add);
  std::erase_if(all, [](const Source& source) {
    return !matches(absl::GetFlag(FLAGS_inputs), "*", source.name);
  });
  return all;
}

std::vector<Input> load_all(const std::vector<Source>& sources) {
  std::vector<Input> inputs;
  for (const Source& source : sources) {
    try {
      inputs.push_back(load(source));
      if (Derived records = records_inside(inputs.back())) inputs.push_back(std::move(*records));
    } catch (const canon::Exception& refusal) {
      std::println(stderr, "canon-bench: skipping {}: {}", source.name, refusal.what());
    }
  }
  return inputs;
}

void save(const std::vector<Source>& sources, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (const Source& source : sources) {
    const std::string content = source.content();
    if (!(std::ofstream(folder / source.name, std::ios::binary) << content << std::flush)) {
      throw std::runtime_error("cannot write " + (folder / source.name).string());
    }
  }
}

Job agreeing_with(const Job& ours, MakeJob make, const Input& input) {
  Job other = make(input);
  for (std::size_t index = 0; index < input.text.count(); ++index) {
    if (ours.result(index) != other.result(index)) {
      throw std::runtime_error("the results differ on document " + std::to_string(index) + " of " +
                               input.name);
    }
  }
  return other;
}

std::vector<Row> measure(const Operation& operation, const std::vector<Input>& inputs) {
  std::vector<Row> rows;
  rows.reserve(inputs.size());
  std::deque<Input> derived;  // the jobs refer to these
  std::vector<Job> jobs;
  std::vector<std::pair<double*, std::size_t>> figures;  // each with the job that it is set beside
  const auto add = [&](Job job, double& figure, std::size_t beside) {
    jobs.push_back(std::move(job));
    figures.emplace_back(&figure, beside);
  };
  const bool alone = absl::GetFlag(FLAGS_alone);
  for (const Input& original : inputs) {
    Derived suited = operation.derive(original);
    if (!suited) continue;
    const Input& input = derived.emplace_back(std::move(*suited));
    Row& row = rows.emplace_back(operation.name, operation.title, operation.against,
                                 operation.ratio == Ratio::cost, input.family, input.name,
                                 input.text.total_size(), input.text.count());
    const Job ours = operation.ours(input);
    const std::size_t our_job = jobs.size();
    add(ours, row.ours, our_job);
    if (!alone && !row.is_awkward()) {
      add(agreeing_with(ours, operation.baseline, input), row.baseline, our_job);
    }
  }
  double ordinary_seconds = 0;
  std::size_t ordinary_size = 1;
  if (!alone && std::ranges::any_of(rows, &Row::is_awkward)) {
    static const Input ordinary = load(ordinary_source());
    add(operation.ours(ordinary), ordinary_seconds, jobs.size());
    ordinary_size = ordinary.text.total_size();
  }

  const auto times = time_in_turns(jobs, {absl::GetFlag(FLAGS_rounds), absl::GetFlag(FLAGS_slice)});
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const auto [figure, beside] = figures[index];
    *figure = typical_seconds(times[index], times[beside]);
  }
  for (Row& row : rows) {
    if (!row.is_awkward()) continue;
    row.against = "an ordinary document";
    row.is_cost = true;
    row.baseline =
        ordinary_seconds * static_cast<double>(row.text_size) / static_cast<double>(ordinary_size);
  }
  return rows;
}

void print_means(const std::vector<Row>& rows) {
  std::map<std::string, std::vector<double>> log_ratios;
  for (const Row& row : rows) {
    if (row.baseline == 0 || row.is_awkward()) continue;
    for (const std::string& group : {row.family, std::string("all")}) {
      log_ratios[group].push_back(std::log(row.ratio()));
    }
  }
  if (log_ratios.empty()) return;
  std::print("  geometric means:");
  for (const auto& [group, logs] : log_ratios) {
    const double sum = std::ranges::fold_left(logs, 0.0, std::plus());
    std::print("  {} {:.2f}x", group, std::exp(sum / static_cast<double>(logs.size())));
  }
  std::print("\n");
}

void print_table(const std::vector<Row>& rows) {
  std::string_view against;
  for (const Row& row : rows) {
    if (std::exchange(against, row.against) != row.against) {
      std::println("\n{:34} {:>9} {:>9} {:>7}  against {}", row.operation, "ours", "baseline",
                   row.is_cost ? "cost" : "speed", against);
    }
    const double megabytes = static_cast<double>(row.text_size) / 1e6;
    std::print("  {:32} {:9.0f}", row.input, megabytes / row.ours);
    if (row.baseline > 0) std::print(" {:9.0f} {:6.2f}x", megabytes / row.baseline, row.ratio());
    std::print("\n");
  }
  print_means(rows);
}

template <class T>
void print_json(const T& value) {
  std::puts(canon::to_text(*canon::encode(value))->c_str());
}

void print_versions() {
  const std::map<std::string, std::string> versions{
      {"libcanon", canon::version()},
      {"simdjson", baseline::simdjson_version() + ", " + baseline::simdjson_kernel() + " kernel"},
      {"msgpack-cxx", baseline::msgpack_cxx_version()},
      {"OpenSSL", OpenSSL_version(OPENSSL_VERSION_STRING)},
      {"compiler", CANON_BENCH_COMPILER}};
  if (absl::GetFlag(FLAGS_json)) return print_json(versions);
  for (const auto& [name, version] : versions) std::print("{} {}; ", name, version);
  std::println("speeds in MB of JSON text a second");
}

void list_operations() {
  for (const Operation& operation : kOperations) {
    std::println("{:16}{}, against {}", operation.name, operation.title, operation.against);
  }
}

void run(std::span<char* const> folders) {
  if (absl::GetFlag(FLAGS_list)) return list_operations();
  if (absl::GetFlag(FLAGS_rounds) < 1 || !(absl::GetFlag(FLAGS_slice) > 0)) {
    throw std::runtime_error("--rounds and --slice must be above zero");
  }
  const std::vector<Source> sources = chosen_sources(folders);
  if (!absl::GetFlag(FLAGS_save).empty()) return save(sources, absl::GetFlag(FLAGS_save));
  const std::vector<Input> inputs = load_all(sources);
  print_versions();
  bool measured = false;
  for (const Operation& operation : kOperations) {
    if (!matches(absl::GetFlag(FLAGS_ops), "", operation.name)) continue;
    const std::vector<Row> rows = measure(operation, inputs);
    if (rows.empty()) continue;
    measured = true;
    if (absl::GetFlag(FLAGS_json)) {
      std::ranges::for_each(rows, print_json<Row>);
    } else {
      print_table(rows);
    }
    std::fflush(stdout);
  }
  if (!measured) throw std::runtime_error("no operation and input match; see --list");
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  absl::SetProgramUsageMessage("[FLAG...] [FOLDER...], where a folder holds .json and .ndjson");
  const std::vector<char*> arguments = absl::ParseCommandLine(argc, argv);
  try {
    bench::run(std::span(arguments).subspan(1));
  } catch (const std::exception& failure) {
    std::println(stderr, "canon-bench: {}", failure.what());
    return 1;
  }
}
