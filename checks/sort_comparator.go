package checks

import (
	"github.com/caliber/caliber/checks/internal/comparator"

	"github.com/tdewolff/parse/v2/js"

	"github.com/caliber/caliber/checks/internal/program"
)

var sortComparator = Rule{
	Name:  "sort-comparator",
	Finds: "A `sort` whose comparator is random, looks at only one item, or cannot say each of \"before\", \"equal\" and \"after\"",
	Reason: "The standard fixes the order only for a consistent comparator. With any other, the result depends on " +
		"which pairs the engine asks about, and V8 and QuickJS use different algorithms. A seeded generator does not help.",
	Fix:     "Return a negative number, zero or a positive one, as `a - b` does. To shuffle, use Fisher–Yates.",
	Example: `export const shuffle = (cards: string[]) => cards.sort(() => Math.random() - 0.5);`,
	Limits: "The comparator is followed through constants, `?:`, `bind`, factories and the parameters of named functions. " +
		"A method or field of `this`, or of an object that the bundle plainly makes, is a finding only if all of that " +
		"name are faulty. `a.score > b.score ? 1 : -1` is a finding, since the engines put equal scores in different orders. " +
		"That form is none for keys that are taken to be unique: the items themselves, their first elements, and `id`, `key` and `uuid`. " +
		"Arithmetic hides a fault, as in `direction * (a > b ? 1 : 0)`.",
	find: findComparators,
}

func findComparators(p *pass) (findings []finding) {
	seen := map[js.IExpr]bool{}
	// A sort of the bundle's own may well take a function that gives one item's key.
	ownSort := p.DefinesMethod("sort") || p.DefinesMethod("toSorted")
	var examine func(site program.Site, compare js.IExpr)
	examine = func(site program.Site, compare js.IExpr) {
		if !p.Reaches(site) {
			return
		}
		if kind := comparator.FaultOf(p.Program, compare); kind != "" && (kind != comparator.OneSide || !ownSort) {
			fix := "return a number below, at or above zero: a - b, or a < b ? -1 : a > b ? 1 : 0"
			if kind == comparator.Random {
				fix = "shuffle with Fisher–Yates: from the last item down, swap each with a random one at or before it"
			}
			what := "a different order on each engine"
			if kind == comparator.NoTie {
				what = "items that tie " + what
			}
			findings = append(findings, found(site.Offset, fix, "%s gives %s", kind, what))
		}
		for _, given := range p.Given(compare) {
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
