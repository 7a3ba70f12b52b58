// The module's functions.
#pragma once

#include "call.hpp"

namespace bxm_canon {

enum class Spelling { hex, raw };

// Each throws Raised, Refusal or std::bad_alloc. module.cpp says what they do.
Ref encode(Call& call);
Ref dumps(Call& call);
Ref decode(Call& call);
Ref loads(Call& call);
Ref select(Call& call);
Ref check(Call& call);
Ref is_canonical(Call& call);
Ref check_form(Call& call);
Ref is_in_form(Call& call);
Ref from_text(Call& call);
Ref to_text(Call& call);
Ref fmt(Call& call);
Ref jcs(Call& call);
Ref fingerprint(Call& call);
Ref hash(Call& call, Spelling spelling);
Ref hash_value(Call& call, Spelling spelling);
Ref hash_text(Call& call, Spelling spelling);
Ref hash_lines(Call& call, Spelling spelling);
Ref scan_records(Call& call);
Ref changes(Call& call);
Ref change_lines(Call& call);

}  // namespace bxm_canon
