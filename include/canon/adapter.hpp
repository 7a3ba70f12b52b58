// Teaching libcanon a type of your own, or of a third party, by what stands for it:
//
//   template <>
//   struct canon::Adapter<Url> {
//     static std::string to(const Url& url) { return url.str(); }
//     static Result<Url> from(std::string_view text) { ... }
//   };
#pragma once

#include <canon/export.h>

namespace canon::inline CANON_ABI {

// Specialize it before the type is first encoded. It takes the place of any built-in mapping.
//
// To encode, it has one of these. Unequal values must give unequal bytes.
//   static U to(const T&)                   U is anything that can be encoded
//   static void write(Writer&, const T&)    writes one value, or calls fail()
//
// To decode, it has this, neither overloaded nor a template:
//   static T from(V)   or   static Result<T> from(V)
// V is anything that can be decoded, a View included. What V borrows lasts only for the call.
// decode<T>() encodes the result again, and refuses it unless that gives the same bytes.
template <class T>
struct Adapter {};

// Bases for an Adapter that says that a type is no more than it seems:
//
//   template <class T> struct canon::Adapter<SmallVector<T>> : canon::AsContainer {};
struct AsContainer {};  // its items are all of its value, as with a standard container
struct AsString {};     // so is the std::string_view that it converts to

}  // namespace canon::inline CANON_ABI
