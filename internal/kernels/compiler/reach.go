package compiler

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/kernels/compiler/subset"
)

// declaration is the syntax that gives a package-level name or a method its meaning.
type declaration struct {
	*source
	nodes []ast.Node
}

// walker follows names from the kernel's own files to all that they rest on.
type walker struct {
	*typed
	declarations map[types.Object]declaration
	visited      map[types.Object]bool
	refusals     []subset.Refusal
}

// reach refuses what the kernel rests on that is malformed, native, or not the
// same on every system. It adds to the wanted packages, and its answer stands
// only if it added none.
func (t *typed) reach() []subset.Refusal {
	w := &walker{typed: t, declarations: map[types.Object]declaration{}, visited: map[types.Object]bool{}}
	for _, sources := range t.sources {
		for _, s := range sources {
			w.index(s)
		}
	}
	for _, s := range t.sources[t.kernel] {
		switch {
		case s.native:
		case s.conditional:
			w.refuse(s.Package, "remove its build constraint or its name's suffix, or mark it //caliber:native",
				"this file is built only on some systems, but a kernel must be the same on all")
		default:
			w.walk(declaration{s, []ast.Node{s.File}}, nil)
		}
	}
	slices.SortStableFunc(w.refusals, func(a, b subset.Refusal) int { return cmp.Compare(a.Pos, b.Pos) })
	return slices.CompactFunc(w.refusals, func(a, b subset.Refusal) bool { return a.Pos == b.Pos })
}

// index leaves out the standard library's functions and variables, which the
// compiler refuses whatever they rest on.
func (w *walker) index(s *source) {
	add := func(name *ast.Ident, nodes ...ast.Node) {
		if object := w.info.Defs[name]; object != nil {
			w.declarations[object] = declaration{s, slices.DeleteFunc(nodes, func(n ast.Node) bool { return n == nil })}
		}
	}
	for _, decl := range s.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && !s.pkg.Standard {
			add(fn.Name, fn)
		}
		list, ok := decl.(*ast.GenDecl)
		if !ok || list.Tok == token.VAR && s.pkg.Standard {
			continue
		}
		var from *ast.ValueSpec
		for _, spec := range list.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				add(spec.Name, spec)
			case *ast.ValueSpec:
				// A constant with no value repeats the one before.
				if from == nil || spec.Values != nil || list.Tok == token.VAR {
					from = spec
				}
				for i, name := range spec.Names {
					if len(from.Values) == len(spec.Names) {
						add(name, name, from.Type, from.Values[i])
					} else {
						add(name, name, from)
					}
				}
			}
		}
	}
}

// walk visits a declaration. In code that users cannot edit, a fault is put
// down to via, the name in their own that led there.
func (w *walker) walk(d declaration, via ast.Expr) {
	blame := func(e ast.Expr) ast.Expr {
		if d.pkg == w.kernel || d.pkg.local() {
			return e
		}
		return via
	}
	for _, spec := range d.Imports {
		if spec.Name != nil && spec.Name.Name == "." {
			w.use(w.info.Defs[spec.Name], via)
		}
	}
	for _, node := range d.nodes {
		for _, problem := range w.errors {
			if node.Pos() <= problem.Pos && problem.Pos <= node.End() {
				w.refuse(problem.Pos, "", "%s", problem.Msg)
			}
		}
		for n := range ast.Preorder(node) {
			if e, ok := n.(ast.Expr); ok && w.measuresWord(e) {
				w.refuse(blame(e).Pos(), "write the number out, or use a constant of a sized type, such as math.MaxInt32",
					"%s depends on the machine's word size, but a kernel must be the same on all", types.ExprString(blame(e)))
			} else if name, ok := n.(*ast.Ident); ok {
				w.use(w.info.Uses[name], blame(name))
			}
		}
	}
}

// measuresWord knows the only two ways in which a constant can learn the size
// of a word, since all other arithmetic on constants is exact.
func (w *walker) measuresWord(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		builtin, ok := w.info.Uses[e].(*types.Builtin)
		return ok && strings.HasSuffix(builtin.Name(), "of") // Sizeof, Alignof and Offsetof
	case *ast.UnaryExpr:
		if result := w.info.Types[e]; e.Op == token.XOR && result.Value != nil {
			return result.Type.Underlying() == types.Typ[types.Uint] || result.Type.Underlying() == types.Typ[types.Uintptr]
		}
	}
	return false
}

func (w *walker) use(object types.Object, at ast.Expr) {
	if name, ok := object.(*types.PkgName); ok {
		if pkg := w.find(name.Imported().Path()); pkg != nil {
			w.wanted[pkg] = true
		}
	}
	switch d, declared := w.declarations[object]; {
	case !declared:
	case d.native:
		w.refuse(at.Pos(), "kernel code cannot use what such a file declares; move it to another",
			"%s rests on %s, which is marked //caliber:native", types.ExprString(at), w.show(d.source))
	case d.conditional:
		w.refuse(at.Pos(), "pass it in as a parameter, or use a declaration in a file with no build constraint or suffix",
			"%s rests on %s, which is built only on some systems", types.ExprString(at), w.show(d.source))
	case !w.visited[object]:
		w.visited[object] = true
		if _, isTable := object.(*types.Var); isTable {
			w.wantWriters(d.pkg)
			if object.Exported() {
				w.exposed = append(w.exposed, d.pkg.ImportPath)
			}
		}
		w.walk(d, at)
	}
}

// wantWriters asks for the packages that could change one of owner's tables. A
// user's package may import it in a file that go list passed over.
func (w *walker) wantWriters(owner *Package) {
	for _, pkg := range w.packages {
		if pkg.local() || slices.Contains(pkg.Imports, owner.ImportPath) {
			w.wanted[pkg] = true
		}
	}
}

func (w *walker) show(s *source) string {
	if s.pkg.local() {
		return fsx.Rel(w.root, filepath.Join(s.pkg.Dir, s.name))
	}
	return path.Join(s.pkg.ImportPath, s.name)
}

func (w *walker) refuse(at token.Pos, fix, format string, args ...any) {
	w.refusals = append(w.refusals, subset.Refusal{Pos: at, Message: fmt.Sprintf(format, args...), Fix: fix})
}
