package checks

import (
	"cmp"

	"github.com/tdewolff/parse/v2/js"

	"github.com/caliber/caliber/checks/internal/program"
)

var sortComparator = Rule{
	Name:  "sort-comparator",
	Finds: "A `sort` whose comparator is random, looks at only one item, or can say only one of \"before\" and \"after\"",
	Reason: "The standard fixes the order only for a consistent comparator. With any other, the result depends on " +
		"which pairs the engine asks about, and V8 and QuickJS use different algorithms. A seeded generator does not help.",
	Fix:     "Return a negative number, zero or a positive one, as `a - b` does. To shuffle, use Fisher–Yates.",
	Example: `export const shuffle = (cards: string[]) => cards.sort(() => Math.random() - 0.5);`,
	Limits: "The comparator is followed through constants, `?:`, `bind`, factories and the parameters of named functions. " +
		"A method or field of `this`, or of an object that the bundle plainly makes, is a finding only if all of that " +
		"name are faulty. `a > b ? 1 : -1` is no finding, although it is consistent only if no two keys are equal. " +
		"Arithmetic hides a fault, as in `direction * (a > b ? 1 : 0)`.",
	find: findComparators,
}

func findComparators(p *pass) (findings []finding) {
	seen := map[js.IExpr]bool{}
	// A sort of the bundle's own may well take a function that gives one item's key.
	ownSort := p.DefinesMethod("sort") || p.DefinesMethod("toSorted")
	var examine func(site program.Site, comparator js.IExpr)
	examine = func(site program.Site, comparator js.IExpr) {
		if !p.Reaches(site) {
			return
		}
		if kind := faultOf(p, comparator, maxSteps); kind != "" && (kind != oneSide || !ownSort) {
			fix := "return a number below, at or above zero: a - b, or a < b ? -1 : a > b ? 1 : 0"
			if kind == random {
				fix = "shuffle with Fisher–Yates: from the last item down, swap each with a random one at or before it"
			}
			findings = append(findings, found(site.Offset, fix, "%s gives a different order on each engine", kind))
		}
		for _, given := range p.Given(comparator) {
			if !seen[given.Expr] {
				seen[given.Expr] = true
				examine(given, given.Expr)
			}
		}
	}
	for _, call := range p.Calls {
		callee, arguments := program.Callee(call.Expr), program.Arguments(call.Expr)
		if string(p.Name(callee)) == "call" && len(arguments) > 0 {
			callee, arguments = program.Object(callee), arguments[1:]
		}
		name := string(p.Name(callee))
		if (name == "sort" || name == "toSorted") && len(arguments) == 1 && !isOwnMethod(p, program.Object(callee), name) {
			examine(call, arguments[0].Value)
		}
	}
	return findings
}

// A fault is a kind of inconsistent comparator.
type fault string

const (
	random  fault = "a random comparator"
	boolean fault = "a boolean comparator"
	oneSign fault = "a comparator with only one sign"
	oneSide fault = "a comparator that looks at only one item"
)

// maxSteps ends a search through comparators that are defined by one another.
const maxSteps = 4

// faultOf returns what is wrong with the comparator that e stands for, or "".
func faultOf(p *pass, e js.IExpr, steps int) (kind fault) {
	e = p.Resolve(e)
	if params, body := program.Function(e); body != nil {
		return faultOfFunction(p, params, body)
	} else if p.Path(e) == "Math.random" {
		return random
	} else if steps == 0 {
		return ""
	}
	follow := func(e js.IExpr) fault { return faultOf(p, e, steps-1) }
	switch e := e.(type) {
	case *js.CondExpr:
		return cmp.Or(follow(e.X), follow(e.Y))
	case *js.BinaryExpr:
		if e.Op == js.OrToken || e.Op == js.NullishToken {
			return cmp.Or(follow(e.X), follow(e.Y))
		}
	case *js.CallExpr:
		if program.Object(e) != nil {
			break // a private member
		} else if string(p.Name(e.X)) == "bind" && len(e.Args.List) == 1 {
			return follow(program.Object(e.X))
		} else if factory := bodyOf(p, e.X); factory != nil && len(factory.List) > 0 {
			if last, ok := factory.List[len(factory.List)-1].(*js.ReturnStmt); ok {
				return follow(last.Value)
			}
		}
	}
	p.HoldsOnly(e, func(value js.IExpr) bool {
		kind = follow(value)
		return kind != ""
	})
	return kind
}

func faultOfFunction(p *pass, params *js.Params, body *js.BlockStmt) fault {
	a := answers{params: params, seen: map[js.IExpr]bool{}}
	a.collect(p, body)
	varies := a.other || a.negative && a.positive
	switch {
	case a.coinToss || callsRandom(p, body, map[*js.BlockStmt]bool{}) || varies && itemsSeen(params, body) == 0:
		return random
	case a.boolean && !a.negative:
		return boolean
	case a.negative != a.positive && !a.other:
		return oneSign
	case varies && itemsSeen(params, body) == 1:
		return oneSide
	}
	return ""
}

// bodyOf returns that of the one function that a call of e can run, or nil.
func bodyOf(p *pass, e js.IExpr) *js.BlockStmt {
	if e = p.Resolve(e); string(p.Name(e)) == "call" && p.Held(e) == nil {
		e = p.Resolve(program.Object(e))
	}
	if held := p.Held(e); len(held) == 1 {
		e = p.Resolve(held[0])
	}
	_, body := program.Function(e)
	return body
}
