// Package program parses a bundle, and answers the rules' questions about it:
// what it does where, what a name stands for, and whether a watch can get there.
//
// One walk lists the sites of interest. All else is worked out afterwards, and
// only for the sites that a rule asks about.
package program

import (
	"errors"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Use is what becomes of an expression's value.
type Use uint8

const (
	// Read is a value that is kept or passed on.
	Read Use = iota
	// Needed is a value that is called or looked into, which throws if it is undefined.
	Needed
	// Tested is a value that is only compared, or taken as true or false.
	Tested
	// Typed is the operand of typeof.
	Typed
	// Written is the target of an assignment.
	Written
)

// Site is one occurrence of an expression.
type Site struct {
	Expr js.IExpr
	Use  Use
	// Start and Offset are positions in the bundle. For a.b.c they are those of
	// a and of c. An operator or a call is at its Offset.
	Start, Offset int

	guard *guard
}

// Program is a parsed bundle.
type Program struct {
	// Globals are the sites that stand for a global or a member of one, by Start.
	Globals []Global
	// Members are all a.b and a[b], and each name destructured from a value.
	Members []Site
	// Calls are all *js.CallExpr and *js.NewExpr.
	Calls []Site
	// Powers are all ** and **=, as *js.BinaryExpr.
	Powers []Site
	// Patterns are the regular expression literals.
	Patterns []Site
	// Texts are the names and constructions that a template or a + turns into text.
	Texts []Site
	// Rejections are what esbuild lets pass and the engine will not compile.
	Rejections []Rejection

	tree     *js.AST
	strict   bool
	names    []Site // each global, and each local that is Needed
	bindings map[*js.Var]binding
	aliases  map[*js.Var]bool
	methods  map[string]bool
	provided map[string]bool
	values   map[js.IExpr]Value
	passable map[*guard]bool
}

// SyntaxError is a bundle that could not be parsed.
type SyntaxError struct {
	Line, Column int
	Message      string
}

func (e SyntaxError) Error() string { return e.Message }

func init() {
	// Generated code can chain more than the parser's 1,000 else-ifs.
	js.NestedStmtLimit, js.NestedExprLimit = 20_000, 20_000
}

// Parse reads esbuild's output.
func Parse(code []byte) (*Program, error) {
	// The parser ends its input with a NUL. Given room, it does so in place, and
	// its tokens are then slices of our copy.
	code = append(make([]byte, 0, len(code)+1), code...)
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{Inline: true})
	if failure, ok := errors.AsType[*parse.Error](err); ok {
		return nil, SyntaxError{failure.Line, failure.Column, failure.Message}
	} else if err != nil {
		return nil, err
	}
	p := &Program{
		tree: tree, bindings: map[*js.Var]binding{}, aliases: map[*js.Var]bool{}, methods: map[string]bool{},
		values: map[js.IExpr]Value{}, passable: map[*guard]bool{},
	}
	p.strict = slices.ContainsFunc(tree.List, func(s js.IStmt) bool { return is[*js.DirectivePrologueStmt](s) })
	w := walker{Program: p, cursor: cursor{code: code}}
	w.body(&tree.BlockStmt)
	p.findGlobals()
	return p, nil
}

// DefinesMethod reports whether the bundle has a method of its own by that name.
func (p *Program) DefinesMethod(name string) bool { return p.methods[name] }

// Literals returns the source text of every string, and of each part of a template.
func (p *Program) Literals() (texts [][]byte) {
	Inspect(p.tree, func(node js.INode) bool {
		switch node := node.(type) {
		case *js.LiteralExpr:
			texts = append(texts, node.Data)
		case *js.TemplateExpr:
			texts = append(texts, node.Tail)
			for _, part := range node.List {
				texts = append(texts, part.Value)
			}
		}
		return true
	})
	return texts
}

// Inspect calls visit for root and, wherever it returns true, for what is inside.
func Inspect(root js.INode, visit func(js.INode) bool) { js.Walk(inspector(visit), root) }

type inspector func(js.INode) bool

func (f inspector) Enter(node js.INode) js.IVisitor {
	if f(node) {
		return f
	}
	return nil
}

func (inspector) Exit(js.INode) {}

func is[T js.INode](node js.INode) bool {
	_, ok := node.(T)
	return ok
}
