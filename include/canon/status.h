/* Every status that libcanon reports, for C and C++ alike. */
#ifndef CANON_STATUS_H
#define CANON_STATUS_H

/* One row a status: number, C name (after CANON_), C++ name, printed name, meaning.
 * Rows are only ever added, and numbers are never reassigned. */
/* clang-format off */
#define CANON_STATUSES(X) \
  X(0, OK, ok, "ok", "no error") \
  /* Bytes that are not a document (spec/bytes.md), or a value that a writer cannot encode. */ \
  X(1, UNEXPECTED_END, unexpected_end, "unexpected-end", "the input ends inside a value") \
  X(2, UNKNOWN_TAG, unknown_tag, "unknown-tag", "no value starts with this byte") \
  X(3, VARINT_TOO_LARGE, varint_too_large, "varint-too-large", "the varint needs more than 64 bits") \
  X(4, OVERLONG_VARINT, overlong_varint, "overlong-varint", "the varint is not in its shortest form") \
  X(5, NAN, nan, "nan", "NaN is not a Canon value") \
  X(6, INFINITY, infinity, "infinity", "an infinity is not a Canon value") \
  X(7, NEGATIVE_ZERO, negative_zero, "negative-zero", "-0.0 is not a Canon value") \
  X(8, TOO_DEEP, too_deep, "too-deep", "nested too deep: more than 512 arrays and maps are open") \
  X(9, LENGTH_TOO_LARGE, length_too_large, "length-too-large", "the length or count claims more than the input holds") \
  X(10, INVALID_UTF8, invalid_utf8, "invalid-utf8", "the string is not well-formed UTF-8") \
  X(11, DUPLICATE_KEY, duplicate_key, "duplicate-key", "the map has this key twice") \
  X(12, KEYS_OUT_OF_ORDER, keys_out_of_order, "keys-out-of-order", "the key sorts below the one before it") \
  X(13, TRAILING_BYTES, trailing_bytes, "trailing-bytes", "there are bytes after the value") \
  /* Documents that a form, or strict JSON, cannot express. */ \
  X(14, JCS_INEXACT_INT, jcs_inexact_int, "jcs-inexact-int", "RFC 8785 would round this integer to another") \
  X(15, JCS_BYTES, jcs_bytes, "jcs-bytes", "RFC 8785 has no bytes values") \
  X(16, FORM_NUMBER, form_number, "form-number", "the form has no such number: Matrix takes only integers up to 2^53 - 1 in size, and TUF only integer literals") \
  X(17, JSON_BYTES, json_bytes, "json-bytes", "JSON has no bytes values") \
  /* Text that is refused (spec/text.md): all statuses from 32 to 63, and no others. */ \
  X(32, TEXT_SYNTAX, text_syntax, "text-syntax", "unexpected character") \
  X(33, TEXT_UNEXPECTED_END, text_unexpected_end, "text-unexpected-end", "the text ends inside a value") \
  X(34, TEXT_TRAILING, text_trailing, "text-trailing", "there is more text after the value") \
  X(35, TEXT_INVALID_UTF8, text_invalid_utf8, "text-invalid-utf8", "the text is not UTF-8") \
  X(36, TEXT_CONTROL, text_control, "text-control", "a control character in a string must be escaped") \
  X(37, TEXT_ESCAPE, text_escape, "text-escape", "invalid escape") \
  X(38, TEXT_SURROGATE, text_surrogate, "text-surrogate", "unpaired surrogate escape") \
  X(39, TEXT_NUMBER, text_number, "text-number", "malformed number") \
  X(40, TEXT_INT_RANGE, text_int_range, "text-int-range", "the integer does not fit in 64 signed bits") \
  X(41, TEXT_INFINITY, text_infinity, "text-infinity", "the number is too large for a float: it rounds to an infinity") \
  X(42, TEXT_NEGATIVE_ZERO, text_negative_zero, "text-negative-zero", "the number rounds to negative zero, and -0.0 is not a Canon value") \
  X(43, TEXT_HEX, text_hex, "text-hex", "bytes are an even number of lowercase hex digits") \
  X(44, TEXT_DUPLICATE_KEY, text_duplicate_key, "text-duplicate-key", "duplicate key") \
  X(45, TEXT_TOO_DEEP, text_too_deep, "text-too-deep", "nested too deep: more than 512 arrays and maps are open") \
  X(46, TEXT_JCS_INEXACT_INT, text_jcs_inexact_int, "text-jcs-inexact-int", "RFC 8785 would round this integer to another") \
  X(47, TEXT_JCS_BYTES, text_jcs_bytes, "text-jcs-bytes", "RFC 8785 has no bytes values") \
  X(48, TEXT_FORM_NUMBER, text_form_number, "text-form-number", "the form has no such number: Matrix takes only integers up to 2^53 - 1 in size, and TUF only integer literals") \
  X(49, TEXT_JSON_BYTES, text_json_bytes, "text-json-bytes", "JSON has no bytes values") \
  X(50, TEXT_INEXACT_FLOAT, text_inexact_float, "text-inexact-float", "the number has digits that a double cannot hold") \
  X(51, TEXT_NOT_IN_FORM, text_not_in_form, "text-not-in-form", "the canonical text differs from here on") \
  /* Requests that cannot be met. */ \
  X(64, WRONG_TYPE, wrong_type, "wrong-type", "the value is of another type") \
  X(65, NOT_FOUND, not_found, "not-found", "there is no such key or index") \
  X(66, OUT_OF_RANGE, out_of_range, "out-of-range", "the value does not fit its destination") \
  X(67, UNKNOWN_FIELD, unknown_field, "unknown-field", "the struct has no field of this name") \
  X(68, BAD_PATH, bad_path, "bad-path", "a path is $, then steps like .name, [\"any key\"], [0], [1:5], [*] or ..name") \
  X(69, MISUSE, misuse, "misuse", "the writer calls do not make exactly one value") \
  X(70, BAD_ARGUMENT, bad_argument, "bad-argument", "a required pointer is NULL, or the options are not valid here") \
  X(71, OUT_OF_MEMORY, out_of_memory, "out-of-memory", "out of memory") \
  X(72, STOPPED, stopped, "stopped", "the visitor asked to stop") \
  X(73, UNKNOWN_NAME, unknown_name, "unknown-name", "the enum or variant has no such member") \
  X(74, TOO_MANY_MATCHES, too_many_matches, "too-many-matches", "the paths match the same values too many times over") \
  X(75, AMBIGUOUS, ambiguous, "ambiguous", "another value of this type would have the same bytes")
/* clang-format on */

#define CANON_IS_TEXT_STATUS(status) ((status) >= 32 && (status) < 64)

#endif
