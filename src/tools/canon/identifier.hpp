// Telling records apart, by their values or by their keys, as --without and --key ask.
#pragma once

#include "tools/canon/exact_reader.hpp"
#include "tools/canon/record_batch.hpp"

namespace canon::cli {

struct Identity {
  struct KeyPart {
    std::string_view path;
    Paths compiled;
    std::vector<std::string_view> names;  // if the path is only steps like .name
  };

  explicit Identity(const Arguments& arguments);

  Options options;
  std::vector<KeyPart> key;  // it is taken before anything is left out
};

// Works on one batch at a time, which must outlast the questions about it.
class Identifier {
 public:
  explicit Identifier(const Identity& identity);

  // A record that lacks a part of the key is bad.
  void identify(Records records, std::vector<BadRecord>& bad);

  // The SHA-256 of each record's key, or of its value if there is no key.
  [[nodiscard]] std::span<const Digest> keys() const { return keys_; }
  // Those of the values, which are worked out on request.
  std::span<const Digest> hash_values();

  // Good until the next call.
  View value(std::size_t index);
  // Such as `region="eu" id=7`.
  [[nodiscard]] std::string key_text(std::size_t index) const;

 private:
  // Messages that lie back to back.
  class Messages {
   public:
    void clear();
    void append(Bytes piece) { bytes_.append(as_chars(piece)); }
    void end_message() { ends_.push_back(bytes_.size()); }
    Bytes operator[](std::size_t index) const;
    void hash_each(std::vector<Digest>& digests);

   private:
    os::Block bytes_;
    std::vector<std::size_t> ends_;  // after a 0
    std::vector<Bytes> each_;
  };

  std::optional<BadRecord> take_apart(std::size_t index);
  Error append_matches(View record, const Identity::KeyPart& part);

  const Identity& identity_;
  Records records_;
  ExactReader whole_reader_;
  ExactReader reader_;
  Context context_;
  Messages key_bytes_;
  Messages value_bytes_;
  std::vector<Digest> keys_;
  std::vector<Digest> values_;
};

}  // namespace canon::cli
