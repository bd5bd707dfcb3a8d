package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/movement/ir"
	"github.com/caliber/caliber/movement/subset"
)

const check = "kernel"

// loader type-checks packages as they are imported, without their native files.
type loader struct {
	root     string
	read     func(string) ([]byte, error)
	packages []*Package
	fset     *token.FileSet
	info     *types.Info
	checked  map[*Package]*types.Package
	kernels  []subset.Package // imports before importers
	texts    map[string][]byte
	problems []diag.Diagnostic
}

// compile translates the last of the packages.
func compile(root string, packages []*Package, read func(string) ([]byte, error)) (*ir.Program, error) {
	l := &loader{
		root: root, read: read, packages: packages, fset: token.NewFileSet(),
		checked: map[*Package]*types.Package{}, texts: map[string][]byte{},
		info: &types.Info{
			Types:      map[ast.Expr]types.TypeAndValue{},
			Defs:       map[*ast.Ident]types.Object{},
			Uses:       map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
	}
	if l.load(packages[len(packages)-1]); len(l.problems) > 0 {
		return nil, diag.Join(l.problems)
	}
	last := len(l.kernels) - 1
	program, refusals := subset.Compile(l.info, l.kernels[last], l.kernels[:last])
	for _, r := range refusals {
		l.report(l.fset.PositionFor(r.Pos, false), r.Message, r.Fix)
	}
	return program, diag.Join(l.problems)
}

func (l *loader) report(at token.Position, message, fix string) {
	l.problems = append(l.problems, diag.Diagnostic{
		Name: check, Message: message, Fix: fix,
		Position: diag.At(fsx.Rel(l.root, at.Filename), l.texts[at.Filename], at.Line, at.Column),
	})
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

func (l *loader) load(pkg *Package) *types.Package {
	if l.checked[pkg] != nil {
		return l.checked[pkg]
	}
	before := len(l.problems)
	files, hasNative := l.parse(pkg)
	parsed := len(l.problems) == before
	config := types.Config{
		// Only the standard library's constants and signatures matter.
		IgnoreFuncBodies: pkg.Standard,
		Sizes:            types.SizesFor("gc", "amd64"),
		Importer: importer(func(path string) (*types.Package, error) {
			path = cmp.Or(pkg.ImportMap[path], path)
			if path == "unsafe" {
				return types.Unsafe, nil
			}
			if i := slices.IndexFunc(l.packages, func(p *Package) bool { return p.ImportPath == path }); i >= 0 {
				return l.load(l.packages[i]), nil
			}
			return nil, fmt.Errorf("go list does not know %s", path)
		}),
		Error: func(err error) {
			// A newer Go's library may hold what this checker cannot read, far from any constant.
			if problem, ok := errors.AsType[types.Error](err); ok && parsed && !pkg.Standard {
				fix := ""
				if hasNative && strings.Contains(problem.Msg, "undefined") {
					fix = "kernel code cannot use what a //caliber:native file declares"
				}
				l.report(l.fset.PositionFor(problem.Pos, false), problem.Msg, fix)
			}
		},
	}
	l.checked[pkg], _ = config.Check(pkg.ImportPath, l.fset, files, l.info) // Error has seen each one.
	if !pkg.Standard {
		l.kernels = append(l.kernels, subset.Package{Types: l.checked[pkg], Files: files})
	}
	return l.checked[pkg]
}

func (l *loader) parse(pkg *Package) (files []*ast.File, hasNative bool) {
	read := l.read
	if pkg.Standard {
		read = os.ReadFile
	}
	for _, name := range pkg.GoFiles {
		path := filepath.Join(pkg.Dir, name)
		text, err := read(path)
		if err != nil {
			l.problems = append(l.problems, diag.From(err)...)
			continue
		}
		l.texts[path] = text
		file, err := parser.ParseFile(l.fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
		switch list, malformed := errors.AsType[scanner.ErrorList](err); {
		case pkg.Standard:
			files = append(files, file)
		case malformed:
			l.report(list[0].Pos, list[0].Msg, "")
		case subset.Native(file):
			hasNative = true
		case conditional(name, file):
			l.report(l.fset.Position(file.Package), "this file is built only on some systems, but a kernel must be the same on all",
				"remove its build constraint or its name's suffix, or mark it //caliber:native")
		default:
			files = append(files, file)
		}
	}
	return files, hasNative
}

// conditional reports whether a file has a build constraint, in its text or in
// a name such as step_linux.go.
func conditional(name string, file *ast.File) bool {
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	match, _ := nowhere.MatchFile("", name)
	return !match || subset.HasDirective(file, "//go:build")
}
