// Shell completion, written from the option parser's own lists so that it cannot fall behind them.
#include <memory>

#include <fmt/core.h>

#include "commands.hpp"

namespace berth::cli {
namespace {

std::vector<const CLI::App*> commands_of(const CLI::App& program) { return program.get_subcommands({}); }

std::string bash_completion(const CLI::App& program) {
  std::string commands = "--help --version", cases;
  for (const CLI::App* command : commands_of(program)) {
    std::string options;
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) options += " --" + name;
    }
    commands += " " + command->get_name();
    cases += fmt::format("      {}) words='{}' ;;\n", command->get_name(), options.substr(1));
  }
  return fmt::format(R"(_berth() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)); then
    words='{}'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _berth berth ./berth
)",
                     commands, cases);
}

std::string fish_completion(const CLI::App& program) {
  const auto fish_text = [](const std::string& text) {
    std::string escaped;
    for (const char c : text) escaped += c == '\'' || c == '\\' ? std::string{'\\', c} : std::string{c};
    return "'" + escaped + "'";
  };
  std::string script;
  for (const CLI::App* command : commands_of(program)) {
    script += fmt::format("complete -c berth -f -n __fish_use_subcommand -a {} -d {}\n", command->get_name(),
                          fish_text(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) {
        script += fmt::format("complete -c berth -n '__fish_seen_subcommand_from {}' -l {} -d {}\n",
                              command->get_name(), name, fish_text(option->get_description()));
      }
    }
  }
  return script;
}

}  // namespace

Work completion_command(CLI::App& command) {
  const auto shell = std::make_shared<std::string>();
  command.add_option("SHELL", *shell, "bash, zsh or fish. In ~/.bashrc, write: source <(berth completion bash)")
      ->required();
  return [shell, &program = *command.get_parent()] {
    if (*shell != "bash" && *shell != "zsh" && *shell != "fish") {
      throw Error::input("", "", fmt::format("there is no completion for '{}'; choose bash, zsh or fish", *shell));
    }
    if (*shell == "zsh") fmt::print("autoload -U +X bashcompinit && bashcompinit\n");
    fmt::print("{}", *shell == "fish" ? fish_completion(program) : bash_completion(program));
    return Exit::success;
  };
}

}  // namespace berth::cli
