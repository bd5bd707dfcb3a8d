package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/caliber/caliber/internal/pipeline"
)

type completionArgs struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionArgs) Help() string {
	return `Add one line to the shell's start-up file:

  ~/.bashrc                     eval "$(caliber completion bash)"
  ~/.zshrc, after compinit      source <(caliber completion zsh)
  ~/.config/fish/config.fish    caliber completion fish | source`
}

func (a *completionArgs) target() pipeline.Target {
	return func(_ context.Context, o pipeline.Options) int {
		write := map[string]func(io.Writer, *kong.Node){"bash": bashScript, "zsh": zshScript, "fish": fishScript}[a.Shell]
		write(o.Stdout, newParser(&flags{}, commands(), o.Stdout, o.Stderr).Model.Node)
		return 0
	}
}

// choices returns the words that a flag or an argument takes, if they are known.
func choices(root *kong.Node, v *kong.Value) []string {
	if v.Enum != "" {
		return v.EnumSlice()
	}
	if v.Name == "command" {
		return strings.Fields(commandNames(root))
	}
	return nil
}

func commandNames(root *kong.Node) string {
	var names []string
	for _, command := range root.Children {
		names = append(names, command.Name)
	}
	return strings.Join(names, " ")
}

func isFolder(v *kong.Value) bool { return v.Name == "dir" }
func isFile(v *kong.Value) bool   { return v.Name == "file" }

func spellings(flag *kong.Flag) []string {
	if flag.Short == 0 {
		return []string{"--" + flag.Name}
	}
	return []string{"-" + string(flag.Short), "--" + flag.Name}
}

// quote makes one word of a text, for all three shells.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// bash

// Bash splits words at ":" and "=", and replaces only what follows them. So this
// reads the line itself, and needs no bash-completion. It runs on macOS's bash 3.
const bashFrame = `_caliber() {
  local commands=%s
  local line=${COMP_LINE:0:COMP_POINT} word previous= command= flags offers= paths= words
  local current=${line##*[[:space:]]}
  local replaced=${current##*[$COMP_WORDBREAKS]}
  read -a words <<<"${line%%"$current"}"
  for word in "${words[@]:1}"; do
    [[ ! $command && " $commands " == *" $word "* && $previous != -C && $previous != --dir ]] && command=$word
    previous=$word
  done
  if [[ $current == --*=* ]]; then previous=${current%%%%=*} current=${current#*=}; fi

  case $command in
    '') offers=$commands ;;
%s  esac
  [[ $current == -* ]] && offers="$flags %s" paths=
  case $previous in
%s  esac

  COMPREPLY=()
  if [[ $paths ]]; then
    compopt -o filenames 2>/dev/null
    while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen $paths -- "$current")
  else
    for word in $offers; do
      [[ $word == "$current"* ]] && COMPREPLY+=("${word:${#current}-${#replaced}}")
    done
  fi
  return 0
}
complete -F _caliber caliber
`

func bashScript(out io.Writer, root *kong.Node) {
	var commands, values string
	offer := func(v *kong.Value) string {
		if isFolder(v) {
			return "paths=-d"
		} else if isFile(v) {
			return "paths=-f"
		}
		return "paths= offers=" + quote(strings.Join(choices(root, v), " "))
	}
	flags := func(node *kong.Node) string {
		var names []string
		for _, flag := range node.Flags {
			names = append(names, "--"+flag.Name)
			if !flag.IsBool() {
				values += fmt.Sprintf("    %s) %s ;;\n", strings.Join(spellings(flag), "|"), offer(flag.Value))
			}
		}
		return strings.Join(names, " ")
	}
	for _, command := range root.Children {
		commands += fmt.Sprintf("    %s) flags=%s", command.Name, quote(flags(command)))
		for _, argument := range command.Positional {
			commands += " " + offer(argument)
		}
		commands += " ;;\n"
	}
	global := flags(root)
	fmt.Fprintf(out, bashFrame, quote(commandNames(root)), commands, global, values)
}

// zsh

// The last lines let the script be sourced, or saved as _caliber on fpath.
const zshFrame = `#compdef caliber
_caliber() {
  local curcontext=$curcontext state state_descr line
  local -A opt_args
  local -a global=(%s
  ) targets=(%s
  )
  _arguments -C $global '1: :->command' '*:: :->rest' && return
  case $state:$line[1] in
    command:*) _describe command targets ;;
%s  esac
}
if [[ $funcstack[1] == _caliber ]]; then _caliber "$@"; else compdef _caliber caliber; fi
`

func zshScript(out io.Writer, root *kong.Node) {
	action := func(v *kong.Value) string {
		if isFolder(v) {
			return ":folder:_files -/"
		} else if isFile(v) {
			return ":file:_files"
		} else if words := choices(root, v); words != nil {
			return ":" + v.Name + ":(" + strings.ReplaceAll(strings.Join(words, " "), ":", `\:`) + ")"
		}
		return ":" + v.Name + ": "
	}
	specs := func(node *kong.Node, separator string) (text string) {
		for _, flag := range node.Flags {
			help := "[" + strings.NewReplacer("[", `\[`, "]", `\]`).Replace(flag.Help) + "]"
			for _, name := range spellings(flag) {
				switch {
				case flag.IsBool():
					text += separator + quote(name+help)
				case strings.HasPrefix(name, "--"):
					text += separator + quote(name+"="+help+action(flag.Value))
				default:
					text += separator + quote(name+"+"+help+action(flag.Value))
				}
			}
		}
		for _, argument := range node.Positional {
			text += separator + quote(action(argument))
		}
		return text
	}
	var targets, cases string
	for _, command := range root.Children {
		targets += "\n    " + quote(strings.ReplaceAll(command.Name, ":", `\:`)+":"+command.Help)
		cases += fmt.Sprintf("    rest:%s) _arguments $global%s ;;\n", command.Name, specs(command, " "))
	}
	fmt.Fprintf(out, zshFrame, specs(root, "\n    "), targets, cases)
}

// fish

func fishScript(out io.Writer, root *kong.Node) {
	offer := func(v *kong.Value) string {
		if isFolder(v) {
			return "-a '(__fish_complete_directories (commandline -ct))'"
		} else if isFile(v) {
			return "-F"
		}
		return "-a " + quote(strings.Join(choices(root, v), " "))
	}
	complete := func(words ...string) { fmt.Fprintln(out, "complete -c caliber", strings.Join(words, " ")) }
	flags := func(node *kong.Node, condition ...string) {
		for _, flag := range node.Flags {
			words := slices.Concat(condition, []string{"-l", flag.Name, "-d", quote(flag.Help)})
			if flag.Short != 0 {
				words = append(words, "-s", string(flag.Short))
			}
			if !flag.IsBool() {
				words = append(words, "-x", offer(flag.Value))
			}
			complete(words...)
		}
	}
	complete("-f")
	flags(root)
	fmt.Fprintf(out, "function __caliber_needs_command\n    not __fish_seen_subcommand_from %s\nend\n", commandNames(root))
	for _, command := range root.Children {
		complete("-n __caliber_needs_command -a", command.Name, "-d", quote(command.Help))
		chosen := "-n " + quote("__fish_seen_subcommand_from "+command.Name)
		flags(command, chosen)
		for _, argument := range command.Positional {
			complete(chosen, offer(argument))
		}
	}
}
