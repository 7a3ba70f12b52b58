// Test vectors, and the questions that each puts to an adapter.
#pragma once

#include <canon/view.hpp>

#include "tools/conform/protocol.hpp"

namespace canon::conform {

struct Case {
  std::string id;
  std::string rule;
  std::string description;
  std::vector<Question> questions{};
  bool selected = true;        // by --only
  bool known_failure = false;  // by --known-failures
};

std::vector<Case> built_in_cases(Form form);

// The cases in files of vectors. Throws a Failure that names whatever is not one of this form.
std::vector<Case> read_cases(const std::vector<std::string_view>& paths, Form form);

Case case_of(View vector, Form form, const std::string& default_id);

// Leaves selected the cases whose rule or id matches a pattern. Throws for one that matches none.
void select(std::vector<Case>& cases, const std::vector<std::string_view>& patterns);

// Marks the cases whose ids the file lists. Throws for an id that no case has.
void mark_known_failures(std::vector<Case>& cases, std::string_view path);

}  // namespace canon::conform
