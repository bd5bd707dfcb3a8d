package compiler

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/tool"
)

// Package is what go list says of a package.
type Package struct {
	ImportPath, Name, Dir                        string
	Standard, DepOnly                            bool
	GoFiles                                      []string
	IgnoredGoFiles                               []string
	EmbedFiles                                   []string
	SFiles, HFiles, SysoFiles, IgnoredOtherFiles []string
	Imports                                      []string
	ImportMap                                    map[string]string
	Module                                       *struct {
		Main       bool
		Dir, GoMod string
		Replace    *struct{ Version string }
	}
	Error *struct{ Pos, Err string }
}

// Go finds the go command.
func Go() (tool.Tool, error) {
	return tool.Find("install Go, and put it on PATH; only a kernel with a package needs it", "go")
}

// GoCommand prepares a run of go in dir, building for this machine whatever
// the user's shell is set to build for.
func GoCommand(ctx context.Context, dir string, args ...string) (*exec.Cmd, error) {
	goTool, err := Go()
	if err != nil {
		return nil, err
	}
	cmd := goTool.Command(ctx, args...)
	cmd.Dir, cmd.Env = dir, append(cmd.Env, "GOOS=", "GOARCH=", "CGO_ENABLED=0", "PWD="+dir)
	return cmd, nil
}

// goList returns what go list says when it is given the arguments.
func goList(ctx context.Context, root string, args ...string) (packages []*Package, _ error) {
	const fields = "ImportPath,Name,Dir,Standard,DepOnly,GoFiles,IgnoredGoFiles,EmbedFiles,SFiles,HFiles,SysoFiles,IgnoredOtherFiles,Imports,ImportMap,Module,Error"
	cmd, err := GoCommand(ctx, root, append([]string{"list", "-e", "-json=" + fields}, args...)...)
	if err != nil {
		return nil, err
	}
	out, err := tool.Output(cmd)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		pkg := new(Package)
		if err := decoder.Decode(pkg); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

// list returns the package that pattern names, after all that it depends on.
// go/packages would type-check all those, where a kernel needs only the few
// that its own files import.
func list(ctx context.Context, root, pattern string) ([]*Package, error) {
	if _, err := Go(); err != nil {
		return nil, err
	}
	problem := func(format string, args ...any) error {
		return diag.Diagnostic{
			Severity: diag.Fatal, Name: check, Message: fmt.Sprintf(format, args...),
			Fix: `name one importable package of a Go module, such as "./npc"; go mod init makes a module`,
		}
	}
	packages, err := goList(ctx, root, "-deps", "--", pattern)
	if err != nil {
		return nil, problem("cannot load %s: %v", pattern, err)
	}
	matches := 0
	for _, pkg := range packages {
		if pkg.Error != nil {
			return nil, problem("cannot load %s: %s", pattern, strings.TrimSpace(pkg.Error.Pos+" "+pkg.Error.Err))
		}
		if !pkg.DepOnly {
			matches++
		}
	}
	if matches != 1 {
		return nil, problem("%s matches %d packages", pattern, matches)
	}
	if last := packages[len(packages)-1]; last.Name == "main" || last.Module == nil {
		return nil, problem("%s is a command, or is in no module", pattern)
	}
	return packages, nil
}

// local reports whether the package is the user's own.
func (p *Package) local() bool {
	return p.Module != nil && (p.Module.Main || p.Module.Replace != nil && p.Module.Replace.Version == "")
}

// pinned reports whether a version vouches for the package's files. A vendored
// module has no Dir, and nothing holds its files to go.sum.
func (p *Package) pinned() bool { return p.Module == nil || !p.local() && p.Module.Dir != "" }
