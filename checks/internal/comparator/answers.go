package comparator

import (
	"bytes"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"github.com/caliber/caliber/checks/internal/program"
	"github.com/caliber/caliber/checks/internal/value"
)

// answers are the kinds of value that a comparator returns.
type answers struct {
	negative, positive, zero, boolean, coinToss, other bool

	params *js.Params
	seen   map[js.IExpr]bool
}

func (a *answers) collect(p *program.Program, body *js.BlockStmt) {
	program.Inspect(body, func(node js.INode) bool {
		if s, ok := node.(*js.ReturnStmt); ok && s.Value != nil {
			a.add(p, s.Value)
		}
		_, nested := program.Function(node)
		return nested == nil
	})
}

// neverTies reports whether every answer is a constant other than zero.
func (a *answers) neverTies(body *js.BlockStmt) bool {
	return !a.zero && !a.boolean && !a.other && a.negative && a.positive && alwaysReturns(body) // undefined counts as zero
}

func alwaysReturns(s js.IStmt) bool {
	switch s := s.(type) {
	case *js.BlockStmt:
		return len(s.List) > 0 && alwaysReturns(s.List[len(s.List)-1])
	case *js.IfStmt:
		return alwaysReturns(s.Body) && alwaysReturns(s.Else)
	}
	_, returns := s.(*js.ReturnStmt)
	return returns
}

func (a *answers) add(p *program.Program, e js.IExpr) {
	if e = p.Resolve(e); a.seen[e] {
		return
	}
	a.seen[e] = true
	switch v := p.Evaluate(e); {
	case v.Type == value.Boolean || isPredicate(p, e):
		a.boolean, a.positive = true, true
		return
	case v.Exact && v.Type == value.Number:
		a.negative, a.positive, a.zero = a.negative || v.Number < 0, a.positive || v.Number > 0, a.zero || v.Number == 0
		return
	}

	var parts []js.IExpr
	switch e := e.(type) {
	case *js.CondExpr:
		parts = []js.IExpr{e.X, e.Y}
		if test, ok := p.Resolve(e.Cond).(*js.BinaryExpr); ok {
			a.noteCoinToss(p, test)
		}
	case *js.BinaryExpr:
		switch e.Op {
		case js.OrToken, js.NullishToken:
			parts = []js.IExpr{e.X, e.Y}
		case js.AndToken:
			parts, a.zero = []js.IExpr{e.Y}, true // what is falsy on the left means "equal"
		case js.SubToken:
			a.noteCoinToss(p, e)
		}
	case *js.UnaryExpr:
		if operand := p.Evaluate(e.X); e.Op == js.PosToken {
			parts = []js.IExpr{e.X}
		} else if e.Op == js.NegToken && operand.Type == value.Boolean {
			a.negative, a.zero = true, true
			return
		}
	case *js.CallExpr:
		if p.Path(e.X) == "Number" && len(e.Args.List) == 1 {
			parts = []js.IExpr{e.Args.List[0].Value}
		} else if body := bodyOf(p, e.X); body != nil {
			a.collect(p, body)
			return
		}
	}
	a.other = a.other || parts == nil
	for _, part := range parts {
		a.add(p, part)
	}
}

// isPredicate is true of a call of a built-in method that answers yes or no.
func isPredicate(p *program.Program, e js.IExpr) bool {
	switch name := string(p.Name(program.Callee(e))); name {
	case "startsWith", "endsWith", "includes", "has", "test", "some", "every":
		return !p.DefinesMethod(name)
	}
	return false
}

// noteCoinToss looks for next() - 0.5 and next() < 0.5, whatever the generator is
// called. A method of one of the two items is no generator.
func (a *answers) noteCoinToss(p *program.Program, e *js.BinaryExpr) {
	isToss := func(draw, half js.IExpr) bool {
		call, ok := p.Resolve(draw).(*js.CallExpr)
		if !ok || len(call.Args.List) > 0 || p.Evaluate(half).Number != 0.5 {
			return false
		}
		owner := call.X
		for program.Object(owner) != nil {
			owner = program.Object(owner)
		}
		return !slices.ContainsFunc(a.params.List, func(param js.BindingElement) bool {
			return param.Binding.String() == owner.String()
		})
	}
	a.coinToss = a.coinToss || isToss(e.X, e.Y) || isToss(e.Y, e.X)
}

// callsRandom looks into body, and into the functions that it calls.
func callsRandom(p *program.Program, body *js.BlockStmt, seen map[*js.BlockStmt]bool) (draws bool) {
	seen[body] = true
	program.Inspect(body, func(node js.INode) bool {
		if call, ok := node.(*js.CallExpr); ok && !draws {
			called := bodyOf(p, call.X)
			draws = p.Path(call.X) == "Math.random" || bytes.Equal(p.Name(call.X), []byte("random")) && len(call.Args.List) == 0 ||
				called != nil && !seen[called] && callsRandom(p, called, seen)
		}
		return !draws
	})
	return draws
}

// itemsSeen returns how many of its two arguments a comparator may look at.
func itemsSeen(params *js.Params, body *js.BlockStmt) (count int) {
	if params.Rest != nil || slices.ContainsFunc(body.Undeclared, func(v *js.Var) bool { return string(v.Data) == "arguments" }) {
		return 2
	}
	for _, param := range params.List {
		if v, ok := param.Binding.(*js.Var); !ok || v.Uses > 1 {
			count++
		}
	}
	return count
}

// comparesUniqueKeys reports whether a comparator has a test such as `a < b` in which no two
// items tie, or only the same ones: of the items, their IDs, or the keys of [key, value] entries.
func comparesUniqueKeys(p *program.Program, params *js.Params, body *js.BlockStmt) (found bool) {
	isUnique := func(e js.IExpr) bool {
		e = p.Resolve(e)
		if index, ok := e.(*js.IndexExpr); ok && p.Evaluate(index.Y).Exact {
			return index.Y.String() == "0"
		} else if name := string(p.Name(e)); program.Object(e) != nil {
			return name == "id" || name == "key" || name == "uuid"
		}
		return slices.ContainsFunc(params.List, func(param js.BindingElement) bool {
			if entry, ok := param.Binding.(*js.BindingArray); ok && len(entry.List) > 0 {
				param = entry.List[0]
			}
			return param.Binding != nil && param.Binding.String() == e.String()
		})
	}
	program.Inspect(body, func(node js.INode) bool {
		if e, ok := node.(*js.BinaryExpr); ok && slices.Contains([]js.TokenType{js.LtToken, js.LtEqToken, js.GtToken, js.GtEqToken}, e.Op) {
			found = found || isUnique(e.X) && isUnique(e.Y)
		}
		return !found
	})
	return found
}
