// The man page, made from the tables of a program.
#include <canon/types.hpp>

#include <format>

#include "tools/common/arguments.hpp"
#include "tools/common/help.hpp"

namespace canon::cli {
namespace {

// The zero-width \& keeps a line that starts with a dot from being a request.
std::string roff(std::string_view text) {
  return "\\&" +
         replace_each(
             text, {{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'"', "\\(dq"}, {'~', "\\(ti"}});
}

std::string paragraphs(std::string_view text) {
  std::string result;
  for (const std::string_view line : lines_of(text)) {
    result += line.empty() ? ".PP\n" : roff(line) + '\n';
  }
  return result;
}

std::string example_block(std::string_view text) {
  if (text.empty()) return "";
  std::string result = ".PP\n.RS 4\n.EX\n";
  for (const std::string_view line : lines_of(text)) result += "$ " + roff(line) + '\n';
  return result + ".EE\n.RE\n";
}

std::string entry(const Option& option) {
  const std::string letter = option.letter != 0 ? std::format("-{}, ", option.letter) : "";
  return std::format(".TP 24\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(letter + spelled(option)),
                     roff(option.value), roff(option.help));
}

}  // namespace

std::string man_page(const Program& program) {
  std::string page = std::format(
      ".TH {0} 1 \"\" \"libcanon {1}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\n{0} \\- {2}\n"
      ".SH SYNOPSIS\n\\fB{0}\\fR COMMAND [OPTION...] {3}\n"
      ".SH DESCRIPTION\n{4}{5}.SH COMMANDS\n",
      replace_each(program.name, {{'-', "\\-"}}), version(), program.summary,
      roff(program.operands), paragraphs(program.details), example_block(program.examples));
  for (const Command* command : program.commands) {
    page += std::format(".SS \"{}\"\n{}.\n{}", roff(usage(*command)), roff(command->summary),
                        paragraphs(command->details));
    for (const Option* option : command->options) page += entry(*option);
    page += example_block(command->examples);
  }
  for (const Section& section : program.manual) {
    page += std::format(".SH \"{}\"\n{}", section.title, paragraphs(section.text));
  }
  return page;
}

}  // namespace canon::cli
