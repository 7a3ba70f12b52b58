// Completion scripts, made from the tables of a program. Whatever has no choices completes as a
// file.
#include <format>

#include "tools/common/arguments.hpp"
#include "tools/common/help.hpp"
#include "tools/common/output.hpp"

namespace canon::cli {
namespace {

std::string operand_choices(const Program& program, const Command& command) {
  if (&command != &kHelp) return std::string(command.operands.choices);
  std::string names;
  for (const Command* each : program.commands) names.append(each->name).append(" ");
  names.pop_back();
  return names;
}

std::string bash(const Program& program) {
  std::string cases;
  for (const Command* command : program.commands) {
    std::string names;
    std::string values;
    for (const Option* option : options_of(*command)) {
      names += spelled(*option) + ' ';
      if (option->value.empty()) continue;
      const std::string letter = option->letter != 0 ? std::format("|-{}", option->letter) : "";
      values +=
          std::format("        {}{}) words='{}' ;;\n", spelled(*option), letter, option->choices);
    }
    cases += std::format(
        "    {})\n      options='{}'\n      case $previous in\n{}        *) words='{}' ;;\n"
        "      esac ;;\n",
        command->name, names, values, operand_choices(program, *command));
  }
  return std::format(R"(_{0}() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} options words
  # Bash splits --option=value into three words.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $current == = ]] && current=
  case ${{COMP_WORDS[1]}} in
{1}  esac
  [[ $current == -* ]] && words=$options
  ((COMP_CWORD == 1)) && words='{2}'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _{0} {0}
)",
                     program.name, cases, operand_choices(program, kHelp));
}

std::string zsh_text(std::string_view text) {
  return replace_each(text, {{'\'', "'\\''"}, {'[', "\\["}, {']', "\\]"}, {':', "\\:"}});
}

std::string zsh_action(std::string_view choices) {
  return choices.empty() ? "_files" : std::format("({})", choices);
}

std::string zsh(const Program& program) {
  std::string commands;
  std::string cases;
  for (const Command* command : program.commands) {
    commands += std::format("    '{}:{}'\n", command->name, zsh_text(command->summary));
    cases += std::format("    {}) _arguments -S \\\n", command->name);
    for (const Option* option : options_of(*command)) {
      const bool is_flag = option->value.empty();
      const std::string rest = std::format(
          "[{}]{}", zsh_text(option->help),
          is_flag ? "" : std::format(":{}:{}", option->value, zsh_action(option->choices)));
      cases += std::format("      '*{}{}{}' \\\n", spelled(*option), is_flag ? "" : "=", rest);
      if (option->letter == 0) continue;
      cases += std::format("      '*-{}{}{}' \\\n", option->letter, is_flag ? "" : "+", rest);
    }
    cases += std::format("      '*: :{}' ;;\n", zsh_action(operand_choices(program, *command)));
  }
  return std::format(R"(#compdef {0}
_{0}() {{
  local -a subcommands=(
{1}  )
  if ((CURRENT == 2)); then
    _describe command subcommands
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{2}  esac
}}
# The file is either loaded from $fpath, as the function itself, or sourced.
if [[ $funcstack[1] == _{0} ]]; then _{0} "$@"; else compdef _{0} {0}; fi
)",
                     program.name, commands, cases);
}

std::string fish_text(std::string_view text) {
  return '\'' + replace_each(text, {{'\'', "\\'"}, {'\\', "\\\\"}}) + '\'';
}

std::string fish(const Program& program) {
  std::string script = std::format(
      "function __{0}_is\n  set -l words (commandline -opc)\n  test \"$words[2]\" = "
      "$argv[1]\nend\n",
      program.name);
  for (const Command* command : program.commands) {
    script += std::format("complete -c {} -n __fish_use_subcommand -f -a {} -d {}\n", program.name,
                          command->name, fish_text(command->summary));
    const auto start =
        std::format("complete -c {0} -n '__{0}_is {1}'", program.name, command->name);
    if (const std::string choices = operand_choices(program, *command); !choices.empty()) {
      script += std::format("{} -f -a '{}'\n", start, choices);
    }
    for (const Option* option : options_of(*command)) {
      script += std::format("{} -l {} -d {}", start, option->name, fish_text(option->help));
      if (option->letter != 0) script += std::format(" -s {}", option->letter);
      if (!option->value.empty()) script += " -r";
      if (!option->choices.empty()) script += std::format(" -f -a '{}'", option->choices);
      script += '\n';
    }
  }
  return script;
}

Exit run_completions(const Arguments& arguments) {
  const std::string_view shell = arguments.operands().front();
  const auto script = shell == "bash"   ? bash
                      : shell == "zsh"  ? zsh
                      : shell == "fish" ? fish
                                        : nullptr;
  if (script == nullptr) arguments.refuse("SHELL is bash, zsh or fish");
  Output().write(script(arguments.program())).finish();
  return Exit::success;
}

}  // namespace

const Command kCompletions{
    .name = "completions",
    .operands = {.usage = "SHELL", .least = 1, .most = 1, .choices = "bash zsh fish"},
    .options = {},
    .summary = "Print the completion script for bash, zsh or fish",
    .details = "",
    .examples = "",
    .run = run_completions,
};

}  // namespace canon::cli
