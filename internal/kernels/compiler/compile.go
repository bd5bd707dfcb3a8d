package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/kernels/compiler/ir"
	"github.com/caliber/caliber/internal/kernels/compiler/subset"
)

const check = "kernel"

// loader parses the packages that a kernel turns out to need.
type loader struct {
	root     string
	read     func(string) ([]byte, error)
	packages []*Package
	kernel   *Package
	wanted   map[*Package]bool
	exposed  []string // the packages of which the kernel uses an exported table
	fset     *token.FileSet
	sources  map[*Package][]*source
	texts    map[string][]byte
	problems []diag.Diagnostic
}

// compile translates the last of the packages. Only types can say which imports
// it rests on, so it is checked again as long as that finds more of them.
func compile(root string, packages []*Package, read func(string) ([]byte, error)) (*ir.Program, Source, error) {
	kernel := packages[len(packages)-1]
	l := &loader{
		root: root, read: read, packages: packages, kernel: kernel, wanted: map[*Package]bool{kernel: true},
		fset: token.NewFileSet(), sources: map[*Package][]*source{}, texts: map[string][]byte{},
	}
	var t *typed
	var refusals []subset.Refusal
	for checked := 0; checked < len(l.wanted); {
		checked = len(l.wanted)
		if t = l.check(); len(l.problems) > 0 {
			return nil, Source{}, diag.Join(l.problems)
		}
		refusals = t.reach()
	}
	source := Source{t}
	var program *ir.Program
	if len(refusals) == 0 {
		program, refusals = source.translate(false)
	}
	for _, r := range refusals {
		l.report(l.fset.PositionFor(r.Pos, false), r.Message, r.Fix)
	}
	return program, source, diag.Join(l.problems)
}

// Source is the type-checked Go of a kernel.
type Source struct{ typed *typed }

func (s Source) translate(marksLines bool) (*ir.Program, []subset.Refusal) {
	l := s.typed.loader
	var imports []subset.Package
	for _, pkg := range l.packages {
		if l.wanted[pkg] && pkg != l.kernel && !pkg.Standard {
			imports = append(imports, group(l.sources[pkg]))
		}
	}
	return subset.Compile(s.typed.info, group(l.sources[l.kernel]), imports, marksLines)
}

// Locate returns the place of a position in a program, and the function that holds it.
func (s Source) Locate(pos token.Pos) (_ diag.Position, function string) {
	l := s.typed.loader
	at := l.fset.PositionFor(pos, false)
	for _, sources := range l.sources {
		for _, file := range group(sources).Files {
			i, _ := slices.BinarySearchFunc(file.Decls, pos, func(decl ast.Decl, pos token.Pos) int { return cmp.Compare(decl.End(), pos) })
			if i == len(file.Decls) || file.Decls[i].Pos() > pos {
				continue
			}
			decl := file.Decls[i].(*ast.FuncDecl)
			if function = decl.Name.Name; decl.Recv != nil {
				function = types.ExprString(decl.Recv.List[0].Type) + "." + function
			}
		}
	}
	return diag.Position{File: fsx.Rel(l.root, at.Filename), Line: at.Line}, function
}

func (l *loader) report(at token.Position, message, fix string) {
	l.problems = append(l.problems, diag.Diagnostic{
		Name: check, Message: message, Fix: fix,
		Position: diag.At(fsx.Rel(l.root, at.Filename), l.texts[at.Filename], at.Line, at.Column),
	})
}

// typed is the wanted packages, type-checked. Any other import is empty, and
// the files of all systems are taken together, so errors are to be expected.
// They count only where the kernel reaches them.
type typed struct {
	*loader
	info    *types.Info
	checked map[*Package]*types.Package
	errors  []types.Error
}

func (l *loader) check() *typed {
	t := &typed{loader: l, checked: map[*Package]*types.Package{}, info: &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	for _, pkg := range l.packages {
		t.load(pkg)
	}
	return t
}

func (l *loader) find(path string) *Package {
	if i := slices.IndexFunc(l.packages, func(p *Package) bool { return p.ImportPath == path }); i >= 0 {
		return l.packages[i]
	}
	return nil
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

func (t *typed) load(pkg *Package) *types.Package {
	if pkg.ImportPath == "unsafe" {
		return types.Unsafe
	}
	if t.checked[pkg] != nil {
		return t.checked[pkg]
	}
	// This also ends a cycle, which the files of different systems can form.
	t.checked[pkg] = types.NewPackage(pkg.ImportPath, pkg.Name)
	if t.checked[pkg].MarkComplete(); !t.wanted[pkg] {
		return t.checked[pkg]
	}
	config := types.Config{
		// Only the standard library's constants and signatures matter.
		IgnoreFuncBodies: pkg.Standard,
		Sizes:            types.SizesFor("gc", "amd64"),
		Importer: importer(func(path string) (*types.Package, error) {
			if imported := t.find(cmp.Or(pkg.ImportMap[path], path)); imported != nil {
				return t.load(imported), nil
			}
			return nil, fmt.Errorf("go list does not know %s", path)
		}),
		Error: func(err error) {
			// A tab starts a note on the error before. A newer Go's library may hold what this checker cannot read.
			if problem, ok := errors.AsType[types.Error](err); ok && !pkg.Standard && !strings.HasPrefix(problem.Msg, "\t") {
				t.errors = append(t.errors, problem)
			}
		},
	}
	files := group(t.parse(pkg))
	// Of two declarations of a name the first stands. Error sees all that is wrong.
	t.checked[pkg], _ = config.Check(pkg.ImportPath, t.fset, slices.Concat(files.Files, files.Native, files.Conditional), t.info)
	return t.checked[pkg]
}
