// The fuzz targets. Each takes any input, tries it with each kernel, and throws Disagreement if the
// library is at fault. libFuzzer drives them, and the ordinary tests replay what it has found.
#pragma once

#include <canon/types.hpp>

namespace canon::fuzz {

// Bytes, against the reference decoder.
void decoder(Bytes input);

// Text, against simdjson where it is plain JSON.
void text(Bytes input);

// Text to RFC 8785, against a plain implementation on simdjson.
void jcs(Bytes input);

// The same for the Matrix and the TUF form.
void matrix(Bytes input);
void tuf(Bytes input);

// A byte that sets tiny pieces and threads, then text: against the hash of the text as a whole.
void pieces(Bytes input);

// Choices of messages, against libcrypto; and JSON Lines, against the hash of each line alone.
void batches(Bytes input);

// A line of JSON and then a path on each line, against RFC 9535 done on a plain tree.
void paths(Bytes input);

// Choices of writer and view calls through the C API, against a plain tree.
void calls(Bytes input);

// Choices that make a value of any shape and size, its texts, edits to it and damage to them.
void documents(Bytes input);

}  // namespace canon::fuzz
