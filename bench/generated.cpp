// The inputs that the benchmark makes for itself. No two records of one are the same.
#include "input.hpp"
#include "maker.hpp"

namespace bench {
namespace {

using Shape = std::function<std::string(Maker&)>;

// Too much for a branch predictor to learn by heart.
constexpr std::size_t kSize = 1'500'000;
constexpr std::size_t kAwkwardSize = 30'000'000;
constexpr const char* kTime = "202#-0#-1#T1#:3#:4#.###Z";
constexpr const char* kUuid = "%%%%%%%%-%%%%-4%%%-a%%%-%%%%%%%%%%%%";

// About 100 bytes.
std::string metric(Maker& m) {
  return Maker::map({{"ts", m.integer(1'700'000'000'000, 1'800'000'000'000)},
                     {"host", m.like("*-##")},
                     {"metric", m.one_of({"cpu.user", "memory.resident", "disk.io", "net.rx"})},
                     {"value", m.real(0, 1000, 3)},
                     {"ok", m.boolean(90)},
                     {"unit", m.sometimes(30, m.one_of({"ms", "bytes", "percent"}))}});
}

// About 400 bytes.
Maker::Members event_members(Maker& m) {
  return {{"timestamp", m.like(kTime)},
          {"level", m.one_of({"debug", "info", "info", "warning", "error"})},
          {"request_id", m.like(kUuid)},
          {"service", m.like("*-*")},
          {"message", m.prose(3, 18)},
          {"http", Maker::map({{"method", m.one_of({"GET", "GET", "POST", "DELETE"})},
                               {"path", m.like("/api/v2/*/#####")},
                               {"status", m.integer(200, 504)},
                               {"bytes", m.count(7)}})},
          {"duration_ms", m.real(0, 900, 2)},
          {"user_id", m.sometimes(80, m.count(9), "null")},
          {"tags", m.array(0, 4, [&] { return m.like("*"); })},
          {"retry", m.sometimes(15, m.integer(1, 5))},
          {"cached", m.boolean(40)}};
}
std::string event(Maker& m) { return Maker::map(event_members(m)); }

std::string address(Maker& m) {
  return Maker::map({{"street", m.like("## ^* Road")},
                     {"city", m.like("^*")},
                     {"postcode", m.like("#####")},
                     {"country", m.like("^^")}});
}

// About 700 bytes. These are the structs of order.hpp.
std::string order(Maker& m) {
  const auto item = [&] {
    return Maker::map({{"sku", m.like("^^^-#####")},
                       {"title", m.prose(2, 6)},
                       {"quantity", m.count(2)},
                       {"price", m.real(1, 500, 2)}});
  };
  return Maker::map({{"id", m.count(12)},
                     {"placed_at", m.like(kTime)},
                     {"customer", m.like("^* ^*")},
                     {"email", m.like("*.*@*.example")},
                     {"address", address(m)},
                     {"items", m.array(1, 9, item)},
                     {"total", m.real(1, 5000, 2)},
                     {"paid", m.boolean(85)},
                     {"coupons", m.array(0, 2, [&] { return m.like("^^^^##"); })}});
}

// About 2 KB.
std::string profile(Maker& m) {
  const auto post = [&] {
    return Maker::map({{"post_id", m.like(kUuid)},
                       {"created_at", m.like(kTime)},
                       {"body", m.prose(5, 50)},
                       {"likes", m.count(5)},
                       {"reply_to", m.sometimes(30, m.count(15), "null")},
                       {"link", m.sometimes(40, m.like("https://*.example/*/%%%%%%%%"))}});
  };
  return Maker::map(
      {{"id", m.count(15)},
       {"screen_name", m.like("*_*")},
       {"description", m.prose(1, 30)},
       {"profile_image_url", m.like("https://images.example/######/%%%%%%%%.png")},
       {"profile_banner_url", m.sometimes(60, m.like("https://*.example/*.jpg"))},
       {"profile_text_color", m.like("%%%%%%")},
       {"followers_count", m.count(7)},
       {"following_count", m.count(4)},
       {"verified", m.boolean(5)},
       {"location", Maker::map({{"lon", m.real(-180, 180, 6)}, {"lat", m.real(-90, 90, 6)}})},
       {"addresses", m.array(0, 2, [&] { return address(m); })},
       {"friends", m.array(0, 20, [&] { return m.count(10); })},
       {"posts", m.array(2, 6, post)}});
}

// Keys that are data: no two maps have the same ones.
std::string dictionary(Maker& m) {
  Maker::Members members(m.between(5, 200));
  for (std::size_t index = 0; auto& [key, value] : members) {
    key = m.integer(0, 99'999) + '-' + std::to_string(index++);
    value = m.chance(50) ? m.count(6) : m.like("* *");
  }
  return m.shuffled_map(std::move(members));
}

Shape message(const std::vector<Alphabet>& alphabets, Spelling spelling) {
  return [=](Maker& m) {
    return Maker::map({{"id", m.count(9)},
                       {"title", m.prose(m.between(1, 5), alphabets, spelling)},
                       {"text", m.prose(m.between(3, 80), alphabets, spelling)}});
  };
}

std::string repeat(const Shape& shape, std::uint64_t seed, std::size_t size, char separator) {
  Maker maker(seed);
  std::string out = shape(maker);
  while (out.size() < size) out.append(1, separator).append(shape(maker));
  return out;
}

std::string table_of(const Shape& shape, std::uint64_t seed, std::size_t size = kSize) {
  return '[' + repeat(shape, seed, size, ',') + ']';
}

class SetBuilder {
 public:
  void records(const std::string& name, const Shape& shape) {
    add("records", name + ".ndjson",
        [shape, seed = seed_++] { return repeat(shape, seed, kSize, '\n') + '\n'; });
  }
  void table(const std::string& family, const std::string& name, const Shape& shape) {
    add(family, name + ".json", [shape, seed = seed_++] { return table_of(shape, seed); });
  }
  void indented_table(const std::string& name, const Shape& shape) {
    add("tables", name + "-indented.json",
        [shape, seed = seed_++] { return indented(table_of(shape, seed)); });
  }
  void add(const std::string& family, const std::string& name, std::function<std::string()> make) {
    sources.push_back({family, family + '-' + name, std::move(make)});
  }

  std::vector<Source> sources;

 private:
  std::uint64_t seed_ = 1;
};

std::string around_long_string(const std::string& opening, const std::string& closing) {
  constexpr int kDepth = 500;
  std::string out;
  for (int level = 0; level < kDepth; ++level) out += opening;
  out.append(1, '"').append(kAwkwardSize, 'x').append(1, '"');
  for (int level = 0; level < kDepth; ++level) out += closing;
  return out;
}

std::string million_keys() {
  Maker maker(500);
  Maker::Members members(1'000'000);
  for (std::size_t index = 0; auto& [key, value] : members) {
    key = "https://example.org/a/long/prefix/that/every/key/has/" + std::to_string(index++);
    value = maker.count(3);
  }
  return maker.shuffled_map(std::move(members));
}

}  // namespace

std::vector<Source> generated_sources() {
  const std::vector<Alphabet> alphabets{{0x430, 0x44f}, {0x3041, 0x3093}, {0x4e00, 0x9fa5}};
  SetBuilder set;
  set.records("metrics", metric);
  set.records("events", event);
  set.records("orders", order);
  set.records("profiles", profile);
  set.table("tables", "metrics", metric);
  set.table("tables", "events", event);
  set.table("tables", "orders", order);
  set.indented_table("profiles", profile);
  set.table("numbers", "doubles", [](Maker& m) { return m.real(-1, 1); });
  set.table("numbers", "points",
            [](Maker& m) { return m.array(2, 3, [&] { return m.real(-180, 180, 6); }); });
  set.table("numbers", "integers", [](Maker& m) { return m.count(10); });
  set.table("text", "raw", message(alphabets, Spelling::raw));
  set.table("text", "escaped", message(alphabets, Spelling::escaped));
  set.table("shuffled", "events", [](Maker& m) { return m.shuffled_map(event_members(m)); });
  set.table("shuffled", "dictionaries", dictionary);
  set.table("shuffled", "labels", [](Maker& m) {
    Maker::Members labels;
    for (const char* name : {"name", "instance", "version", "component", "part-of", "managed-by"}) {
      labels.emplace_back(std::string("app.example.org/") + name, m.sometimes(80, m.like("*-*")));
    }
    return m.shuffled_map(std::move(labels));
  });
  return set.sources;
}

std::vector<Source> awkward_sources() {
  const auto maps = [] { return around_long_string(R"({"b":)", R"(,"a":1})"); };
  const auto arrays = [] {
    std::string closing;  // enough items to need a second byte for the count
    for (int item = 0; item < 200; ++item) closing += ",0";
    return around_long_string("[", closing + ']');
  };
  return {{"awkward", "nested-unsorted-maps.json", maps},
          {"awkward", "nested-long-arrays.json", arrays},
          {"awkward", "million-shuffled-keys.json", million_keys}};
}

Source ordinary_source() {
  return {"tables", "ordinary.json", [] { return table_of(event, 501, kAwkwardSize); }};
}

}  // namespace bench
