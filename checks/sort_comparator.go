package checks

import (
	"bytes"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"github.com/caliber/caliber/checks/internal/program"
)

var sortComparator = Rule{
	Name:  "sort-comparator",
	Finds: "A `sort` whose comparator is random, or can say only one of \"before\" and \"after\"",
	Reason: "The standard fixes the order only for a consistent comparator. With any other, the result depends on " +
		"which pairs the engine asks about, and V8 and QuickJS use different algorithms. A seeded generator does not help.",
	Fix:     "Return a negative number, zero or a positive one, as `a - b` does. To shuffle, use Fisher–Yates.",
	Example: `export const shuffle = (cards: string[]) => cards.sort(() => Math.random() - 0.5);`,
	Limits: "The comparator must be written in place, be a name that is set once, or be what such a function " +
		"returns. `a > b ? 1 : -1` is no finding, although it is consistent only if no two keys are equal.",
	find: findComparators,
}

func findComparators(p *pass) (findings []finding) {
	for _, call := range p.Calls {
		callee, arguments := program.Callee(call.Expr), program.Arguments(call.Expr)
		if name := string(p.Name(callee)); name != "sort" && name != "toSorted" || len(arguments) != 1 {
			continue
		}
		comparator := comparatorOf(p, arguments[0].Value)
		params, body := program.Function(comparator)
		if body == nil && p.Path(comparator) != "Math.random" || !p.Reaches(call) ||
			isOwnMethod(p, program.Object(callee), string(p.Name(callee))) {
			continue
		}
		const (
			shuffle = "shuffle with Fisher–Yates: from the last item down, swap each with a random one at or before it"
			compare = "return a number below, at or above zero: a - b, or a < b ? -1 : a > b ? 1 : 0"
		)
		var a answers
		a.collect(p, body)
		varies := a.other || a.negative && a.positive
		switch {
		case body == nil || a.coinToss || callsRandom(p, body, map[*js.BlockStmt]bool{}) || varies && ignores(params, body):
			findings = append(findings, found(call.Offset, shuffle, "a random comparator gives a different order on each engine"))
		case a.boolean && !a.negative:
			findings = append(findings, found(call.Offset, compare, "a boolean comparator gives a different order on each engine"))
		case a.negative != a.positive && !a.other:
			findings = append(findings, found(call.Offset, compare, "a comparator with only one sign gives a different order on each engine"))
		}
	}
	return findings
}

// comparatorOf also looks into a factory, as in sort(by("name")).
func comparatorOf(p *pass, argument js.IExpr) js.IExpr {
	e := p.Resolve(argument)
	if _, factory := program.Function(p.Resolve(program.Callee(e))); factory != nil && len(factory.List) > 0 {
		if last, ok := factory.List[len(factory.List)-1].(*js.ReturnStmt); ok {
			return p.Resolve(last.Value)
		}
	}
	return e
}

// answers are the kinds of value that a comparator returns.
type answers struct{ negative, positive, boolean, coinToss, other bool }

func (a *answers) collect(p *pass, body *js.BlockStmt) {
	if body == nil {
		return
	}
	program.Inspect(body, func(node js.INode) bool {
		if s, ok := node.(*js.ReturnStmt); ok && s.Value != nil {
			a.add(p, s.Value, map[js.IExpr]bool{})
		}
		_, nested := program.Function(node)
		return nested == nil
	})
}

func (a *answers) add(p *pass, e js.IExpr, seen map[js.IExpr]bool) {
	if e = p.Resolve(e); seen[e] {
		return
	}
	seen[e] = true
	switch v := p.Evaluate(e); {
	case v.Type == program.Boolean:
		a.boolean, a.positive = true, true
		return
	case v.Exact && v.Type == program.Number:
		a.negative, a.positive = a.negative || v.Number < 0, a.positive || v.Number > 0
		return
	}

	var parts []js.IExpr
	switch e := e.(type) {
	case *js.CondExpr:
		parts = []js.IExpr{e.X, e.Y}
	case *js.BinaryExpr:
		switch e.Op {
		case js.OrToken, js.NullishToken:
			parts = []js.IExpr{e.X, e.Y}
		case js.AndToken:
			parts = []js.IExpr{e.Y} // what is falsy on the left means "equal"
		case js.SubToken:
			a.coinToss = a.coinToss || isCoinToss(p, e.X, e.Y) || isCoinToss(p, e.Y, e.X)
		}
	case *js.UnaryExpr:
		if operand := p.Evaluate(e.X); e.Op == js.PosToken {
			parts = []js.IExpr{e.X}
		} else if e.Op == js.NegToken && operand.Type == program.Boolean {
			a.negative = true
			return
		}
	case *js.CallExpr:
		if p.Path(e.X) == "Number" && len(e.Args.List) == 1 {
			parts = []js.IExpr{e.Args.List[0].Value}
		}
	}
	a.other = a.other || parts == nil
	for _, part := range parts {
		a.add(p, part, seen)
	}
}

// isCoinToss is true of next() - 0.5, whatever the generator is called.
func isCoinToss(p *pass, draw, half js.IExpr) bool {
	call, ok := p.Resolve(draw).(*js.CallExpr)
	return ok && len(call.Args.List) == 0 && p.Evaluate(half).Number == 0.5
}

// callsRandom looks into body, and into the functions that it calls.
func callsRandom(p *pass, body *js.BlockStmt, seen map[*js.BlockStmt]bool) (random bool) {
	seen[body] = true
	program.Inspect(body, func(node js.INode) bool {
		if call, ok := node.(*js.CallExpr); ok && !random {
			_, called := program.Function(p.Resolve(call.X))
			random = p.Path(call.X) == "Math.random" || bytes.Equal(p.Name(call.X), []byte("random")) && len(call.Args.List) == 0 ||
				called != nil && !seen[called] && callsRandom(p, called, seen)
		}
		return !random
	})
	return random
}

// ignores reports whether a function never looks at its arguments.
func ignores(params *js.Params, body *js.BlockStmt) bool {
	isUsed := func(param js.BindingElement) bool {
		v, ok := param.Binding.(*js.Var)
		return !ok || v.Uses > 1
	}
	isArguments := func(v *js.Var) bool { return string(v.Data) == "arguments" }
	return params.Rest == nil && !slices.ContainsFunc(params.List, isUsed) && !slices.ContainsFunc(body.Undeclared, isArguments)
}
