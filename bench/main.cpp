// canon-bench: times each operation of libcanon beside its baseline.
#include <absl/flags/flag.h>
#include <absl/flags/parse.h>
#include <absl/flags/usage.h>
#include <openssl/crypto.h>
#include <canon/codec.hpp>
#include <canon/convert.hpp>

#include <fnmatch.h>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <numeric>

#include "measure.hpp"

using Words = std::vector<std::string>;

ABSL_FLAG(Words, ops, {"*"},
          "operations, as shell patterns: from-text, hash-text, check, to-text, jcs, decode, "
          "encode-decoded, encode-built, writer, structs, decode-structs, diff, get, without");
ABSL_FLAG(Words, inputs, {"*"}, "only the inputs whose names contain one of these");
ABSL_FLAG(Words, sets, {},
          "inputs beside the folders: generated (the default with no folder), held-out, awkward");
ABSL_FLAG(int, rounds, 5, "how many turns each side gets");
ABSL_FLAG(double, slice, 0.003, "the least seconds in a turn");
ABSL_FLAG(bool, alone, false, "time no baseline, for a profiler");
ABSL_FLAG(bool, json, false, "print JSON Lines");
ABSL_FLAG(std::string, save, "", "write the inputs into this folder, and time nothing");

namespace bench {
namespace {

bool any_input(const Input&) { return true; }
bool holds_orders(const Input& input) {
  return input.source.set != "files" && input.source.name.find("orders") != std::string::npos;
}
bool has_parts(const Input& input) {
  return input.text.count() == 1 &&
         canon::view(canon::as_bytes(input.bytes[0])).count().value_or(0) > 0;
}

using MakeJob = Job (*)(const Input&);

struct Operation {
  const char* name;
  MakeJob ours;
  const char* baseline_name;
  MakeJob baseline;
  bool (*suits)(const Input&) = any_input;
  const char* reference_name = "";  // a third figure, for perspective
  MakeJob reference = nullptr;
};

constexpr Operation kOperations[] = {
    {"from-text", ours::from_text, "simdjson+sort", baseline::parse_and_sort},
    {"hash-text", ours::hash_text, "simdjson+sort+SHA-256", baseline::parse_sort_and_hash,
     any_input, "SHA-256 alone", baseline::sha256_alone},
    {"check", ours::check, "msgpack walk", baseline::walk},
    {"to-text", ours::to_text, "simdjson minify", baseline::minify},
    {"jcs", ours::jcs, "simdjson parse+minify", baseline::parse_and_minify},
    {"decode", ours::decode, "msgpack unpack", baseline::unpack},
    {"encode-decoded", ours::encode_decoded, "msgpack pack of a tree", baseline::pack_tree},
    {"encode-built", ours::encode_built, "msgpack pack of a tree", baseline::pack_tree},
    {"writer", ours::write, "msgpack packer calls", baseline::pack_calls, any_input,
     "msgpack pack of a tree", baseline::pack_tree},
    {"writer-c", ours::write_in_c, "msgpack packer calls", baseline::pack_calls},
    {"structs", ours::write_structs, "msgpack pack of structs", baseline::pack_structs,
     holds_orders},
    {"decode-structs", ours::read_structs, "msgpack unpack to structs", baseline::unpack_structs,
     holds_orders},
    {"diff", ours::diff, "check of both", ours::check_two, has_parts},
    {"get", ours::get, "check", ours::check, has_parts},
    {"without", ours::without, "check", ours::check, has_parts},
};

// Seconds for one pass over an input; 0 for what was not timed. The baseline of an awkward shape is
// the same operation on as many bytes of the ordinary document.
struct Row {
  std::string operation, set, family, input;
  std::size_t text_size = 0, documents = 0;
  double ours = 0, baseline = 0, reference = 0, cost_limit = 0;
};
CANON_FIELDS(Row, operation, set, family, input, text_size, documents, ours, baseline, reference,
             cost_limit)

bool matches(const Words& patterns, const std::string& around, const std::string& name) {
  return std::ranges::any_of(patterns, [&](std::string pattern) {
    return fnmatch(pattern.insert(0, around).append(around).c_str(), name.c_str(), 0) == 0;
  });
}

std::vector<Source> sources_of_set(const std::string& set) {
  if (set == "generated") return generated_sources();
  if (set == "held-out") return held_out_sources();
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
    } catch (const canon::Exception& refusal) {
      std::fprintf(stderr, "canon-bench: skipping %s: %s\n", source.name.c_str(), refusal.what());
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
                               input.source.name);
    }
  }
  return other;
}

std::vector<Row> measure(const Operation& operation, const std::vector<Input>& inputs) {
  std::vector<Row> rows;
  rows.reserve(inputs.size());
  std::vector<Job> jobs;
  std::vector<std::pair<double*, std::size_t>> figures;  // each with the job that it is set beside
  const auto add = [&](Job job, double& figure, std::size_t beside) {
    jobs.push_back(std::move(job));
    figures.emplace_back(&figure, beside);
  };
  for (const Input& input : inputs) {
    if (!operation.suits(input)) continue;
    const Source& source = input.source;
    Row& row = rows.emplace_back(Row{operation.name, source.set, source.family, source.name,
                                     input.text.total_size(), input.text.count()});
    row.cost_limit = source.cost_limit;
    const Job ours = operation.ours(input);
    const std::size_t our_job = jobs.size();
    add(ours, row.ours, our_job);
    if (absl::GetFlag(FLAGS_alone) || source.cost_limit > 0) continue;
    add(agreeing_with(ours, operation.baseline, input), row.baseline, our_job);
    if (operation.reference)
      add(agreeing_with(ours, operation.reference, input), row.reference, our_job);
  }
  double ordinary_seconds = 0;
  std::size_t ordinary_size = 1;
  if (!absl::GetFlag(FLAGS_alone) && std::ranges::any_of(rows, &Row::cost_limit)) {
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
    if (row.cost_limit == 0) continue;
    row.baseline =
        ordinary_seconds * static_cast<double>(row.text_size) / static_cast<double>(ordinary_size);
  }
  return rows;
}

void print_means(const std::vector<Row>& rows) {
  std::map<std::string, std::vector<double>> log_ratios;
  for (const Row& row : rows) {
    if (row.baseline == 0 || row.cost_limit > 0) continue;
    for (const std::string& group : {row.family, std::string("all")}) {
      log_ratios[group].push_back(std::log(row.baseline / row.ours));
    }
  }
  if (log_ratios.empty()) return;
  std::printf("  geometric means:");
  for (const auto& [group, logs] : log_ratios) {
    const double sum = std::accumulate(logs.begin(), logs.end(), 0.0);
    std::printf("  %s %.2fx", group.c_str(), std::exp(sum / static_cast<double>(logs.size())));
  }
  std::printf("\n");
}

void print_table(const Operation& operation, const std::vector<Row>& rows) {
  std::printf("\n%-34s %9s %9s %7s  against %s\n", operation.name, "ours", "baseline", "ratio",
              operation.baseline_name);
  for (const Row& row : rows) {
    const double megabytes = static_cast<double>(row.text_size) / 1e6;
    std::printf("  %-32s %9.0f", row.input.c_str(), megabytes / row.ours);
    if (row.baseline > 0) {
      std::printf(" %9.0f %6.2fx", megabytes / row.baseline, row.baseline / row.ours);
    }
    if (row.baseline > 0 && row.cost_limit > 0) {
      std::printf("  %.2fx the ordinary document's time per byte; the limit is %.0fx",
                  row.ours / row.baseline, row.cost_limit);
    }
    if (row.reference > 0) {
      std::printf("  %.2fx %s", row.reference / row.ours, operation.reference_name);
    }
    std::printf("\n");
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
  for (const auto& [name, version] : versions)
    std::printf("%s %s; ", name.c_str(), version.c_str());
  std::printf("speeds in MB of JSON text a second\n");
}

void run(std::span<char* const> folders) {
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
      print_table(operation, rows);
    }
    std::fflush(stdout);
  }
  if (!measured) throw std::runtime_error("no operation and input match; see --helpfull");
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  absl::SetProgramUsageMessage("[FLAG...] [FOLDER...], where a folder holds .json and .ndjson");
  const std::vector<char*> arguments = absl::ParseCommandLine(argc, argv);
  try {
    bench::run(std::span(arguments).subspan(1));
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "canon-bench: %s\n", failure.what());
    return 1;
  }
}
