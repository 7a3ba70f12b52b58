// libcanon's C++ API: BXM Canon, the encoding in which every value has exactly one encoding.
//
// These conventions hold throughout:
// - Bad input is an ordinary Result, and so is running out of memory in a noexcept function.
// - Arguments are borrowed for the call. Inputs need no padding.
// - Any number of threads may share a const object; changing one takes one thread at a time.
// - Nothing in canon::detail is for callers.
#pragma once

#include <canon/codec.hpp>
#include <canon/context.hpp>
#include <canon/convert.hpp>
#include <canon/diff.hpp>
#include <canon/explain.hpp>
#include <canon/format.hpp>
#include <canon/hash.hpp>
#include <canon/options.hpp>
#include <canon/paths.hpp>
#include <canon/result.hpp>
#include <canon/split.hpp>
#include <canon/types.hpp>
#include <canon/value.hpp>
#include <canon/view.hpp>
#include <canon/visit.hpp>
#include <canon/writer.hpp>
#include <map>
