#include "examiner.hpp"

#include <canon/canon.h>

#include <canon/value.hpp>

#include "reference.hpp"
#include "require.hpp"

namespace canon::fuzz {

Status Examiner::examine(Bytes input) {
  const Error error = check(input).error();
  require(reference::judge(input) == reference::Verdict{name(error.status), error.offset},
          "check agrees with the reference decoder");

  const Result<Value> value = decode(input);
  require(value.error() == error, "decode agrees with check");

  canon_error in_c{};
  const canon_status status = canon_check(input.data(), input.size(), &in_c);
  require(status == in_c.status && Error{Status{status}, in_c.offset} == error,
          "canon_check agrees with check");
  if (!value) return error.status;

  const auto is_input = [input](const Lookup& made) {
    return made && as_chars(made->bytes()) == as_chars(input);
  };
  writer_.reset();
  require(is_input(writer_.value(*value).finish()), "the value encodes to the same bytes");
  const Result<std::string_view> text = context_.to_text(input);
  require(text && is_input(context_.from_text(*text)), "the text encodes to the same bytes");
  return Status::ok;
}

}  // namespace canon::fuzz
