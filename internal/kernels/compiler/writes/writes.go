// Package writes finds Go code that may change a kernel's table.
package writes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// readers are the functions of the slices package that neither change a slice
// nor return a part of it.
// Their Func variants count too.
var readers = []string{"All", "Backward", "BinarySearch", "Clone", "Compare", "Concat", "Contains", "Equal", "Index", "IsSorted", "Max", "Min", "Values"}

// printers are the packages whose functions only read what they are given, by the start
// of those functions' names.
var printers = map[string][]string{
	"fmt": {"Print", "Sprint", "Fprint", "Errorf"}, "log": {"Print", "Fatal", "Panic"},
	"log/slog": {"Any", "Debug", "Info", "Warn", "Error"}, "encoding/json": {"Marshal", "NewEncoder"},
}

// Finder finds what may change a table in code that is not translated. An init
// or a setter there would change the server's table and not the compiled one.
type Finder struct {
	info    *types.Info
	foreign func(types.Object) bool
	uses    map[types.Object][]inspector.Cursor
	// unchecked are names that the type checker skipped, as it does in the value
	// of a map's key from a package that was not loaded.
	unchecked map[string][]inspector.Cursor
	known     map[types.Object]bool // functions whose one body is at hand
}

// NewFinder indexes the files. Those that are translated are only searched for local
// variables, since the translation gives the better message. built are the files
// whose functions have this one body on every system.
func NewFinder(info *types.Info, all, built, translated []*ast.File, foreign func(types.Object) bool) *Finder {
	c := &Finder{info, foreign, map[types.Object][]inspector.Cursor{}, map[string][]inspector.Cursor{}, map[types.Object]bool{}}
	for file := range inspector.New(all).Root().Children() {
		isTranslated := slices.Contains(translated, file.Node().(*ast.File))
		for name := range file.Preorder((*ast.Ident)(nil)) {
			ident := name.Node().(*ast.Ident)
			if v, ok := info.Uses[ident].(*types.Var); ok && (!isTranslated || v.Kind() != types.PackageVar) {
				c.uses[v] = append(c.uses[v], name)
			} else if info.ObjectOf(ident) == nil {
				c.unchecked[ident.Name] = append(c.unchecked[ident.Name], name)
			}
		}
	}
	for _, file := range built {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				c.known[info.Defs[fn.Name]] = true
			}
		}
	}
	return c
}

// usesOf returns all that may be a use of v.
func (c *Finder) usesOf(v *types.Var) []inspector.Cursor {
	uses := slices.Clip(c.uses[v])
	for _, name := range c.unchecked[v.Name()] {
		if v.Kind() == types.PackageVar || v.Parent() != nil && v.Parent().Contains(name.Node().Pos()) {
			uses = append(uses, name)
		}
	}
	return uses
}

// First returns a use that may change the table, or nil.
func (c *Finder) First(table *types.Var) ast.Node {
	for _, use := range c.usesOf(table) {
		if c.mayChange(use, false, map[*types.Var]bool{}) {
			return use.Node()
		}
	}
	return nil
}

// mayChange follows an expression outwards from a table. Reading an array or a
// struct copies it, but a slice shares the table's memory, so a slice counts as
// a change wherever it cannot be followed. seen holds the parameters that have been.
func (c *Finder) mayChange(e inspector.Cursor, isSlice bool, seen map[*types.Var]bool) bool {
	parent := e.Parent()
	switch kind, index := e.ParentEdge(); kind {
	case edge.ParenExpr_X, edge.SelectorExpr_Sel:
		return c.mayChange(parent, isSlice, seen)
	case edge.IndexExpr_X, edge.SliceExpr_X:
		return c.mayChange(parent, kind == edge.SliceExpr_X, seen)
	case edge.SelectorExpr_X:
		method, ok := c.info.Uses[parent.Node().(*ast.SelectorExpr).Sel].(*types.Func)
		if !ok {
			return c.mayChange(parent, isSlice, seen)
		}
		receiver := method.Origin().Signature().Recv()
		_, isPointer := types.Unalias(receiver.Type()).(*types.Pointer)
		return isPointer || isSlice && c.changesParam(method.Origin(), receiver, seen)
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
		return true
	case edge.CallExpr_Fun:
		return true // a method that the type checker skipped
	case edge.UnaryExpr_X:
		return parent.Node().(*ast.UnaryExpr).Op == token.AND
	case edge.RangeStmt_X, edge.BinaryExpr_X, edge.BinaryExpr_Y:
		return false
	case edge.CallExpr_Args:
		return isSlice && c.changesArgument(parent.Node().(*ast.CallExpr), index, seen)
	}
	return isSlice
}

func (c *Finder) changesArgument(call *ast.CallExpr, index int, seen map[*types.Var]bool) bool {
	if c.onlyReads(call) {
		return false
	}
	switch callee := typeutil.Callee(c.info, call).(type) {
	case *types.Builtin:
		isSource := index == 1 && (callee.Name() == "copy" || call.Ellipsis.IsValid())
		return !isSource && callee.Name() != "len" && callee.Name() != "cap"
	case *types.Func:
		sig := callee.Origin().Signature()
		// Counted from the end, since T.method(x) has its receiver among the arguments.
		params := slices.AppendSeq([]*types.Var{sig.Recv()}, sig.Params().Variables())
		index += len(params) - len(call.Args)
		return sig.Variadic() || index < 0 || c.changesParam(callee.Origin(), params[index], seen)
	}
	return true
}

// onlyReads knows some of the standard library, whose code is not at hand. A method
// counts as the function that made its receiver, as in json.NewEncoder(w).Encode(x).
func (c *Finder) onlyReads(call *ast.CallExpr) bool {
	fun, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	} else if maker, ok := fun.X.(*ast.CallExpr); ok {
		return fun.Sel.Name == "Encode" && c.onlyReads(maker)
	}
	name, _ := fun.X.(*ast.Ident)
	pkg, ok := c.info.Uses[name].(*types.PkgName)
	if !ok {
		return false
	} else if pkg.Imported().Path() == "slices" {
		return slices.Contains(readers, strings.TrimSuffix(fun.Sel.Name, "Func"))
	}
	return slices.ContainsFunc(printers[pkg.Imported().Path()], func(start string) bool { return strings.HasPrefix(fun.Sel.Name, start) })
}

func (c *Finder) changesParam(fn *types.Func, param *types.Var, seen map[*types.Var]bool) bool {
	if !c.known[fn] {
		return !c.foreign(fn)
	}
	if seen[param] {
		return false
	}
	seen[param] = true
	return slices.ContainsFunc(c.usesOf(param), func(use inspector.Cursor) bool { return c.mayChange(use, true, seen) })
}
