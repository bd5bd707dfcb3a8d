package checks

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"github.com/caliber/caliber/checks/internal/program"
)

var localeCall = Rule{
	Name:  "locale-call",
	Finds: "A call whose result depends on the locale, or on the engine's wording",
	Reason: "QuickJS has no locale data. Its `localeCompare` orders by code point, so `\"a\"` follows `\"B\"`, and its " +
		"`toLocaleString` writes `1234.5` where a phone writes `1,234.5` or `1.234,5`. A `Date` as text ends with " +
		"the zone's name on a phone, and without it on the watch.",
	Fix:     "Compare with `<`, use `toUpperCase` and `toLowerCase`, and build text from numbers or with `toISOString`.",
	Example: `export const label = (score: number) => score.toLocaleString();`,
	Limits: "The bundle has no types, so the rule goes by a method's name, except on `this` or an object that the " +
		"bundle plainly makes, when the bundle has its own method of that name. It sees a `Date` become text only " +
		"where it can trace the value to `new Date`.",
	find: findLocaleCalls,
}

const formatDate = "build the text from getFullYear, getHours and the like, or use toISOString"

func findLocaleCalls(p *pass) (findings []finding) {
	report := func(site program.Site, fix, format string, args ...any) {
		if p.Reaches(site) {
			findings = append(findings, found(site.Offset, fix, format, args...))
		}
	}
	dateAsText := func(site program.Site) {
		report(site, formatDate, "a Date as text differs between engines")
	}
	for _, member := range p.Members {
		name, object := p.Name(member.Expr), program.Object(member.Expr)
		if member.Use != program.Needed && member.Use != program.Read {
			continue
		}
		if fix := localeFix(name); fix != "" && !isOwnMethod(p, object, string(name)) {
			report(member, fix, "%s depends on the locale, and the watch has none", name)
		} else if string(name) == "toTimeString" && !isOwnMethod(p, object, string(name)) || string(name) == "toString" && isDate(p, object) {
			dateAsText(member)
		}
	}
	for _, site := range p.Calls {
		if call, ok := site.Expr.(*js.CallExpr); ok {
			if path := p.Path(call.X); path == "Date" || path == "String" && len(call.Args.List) > 0 && isDate(p, call.Args.List[0].Value) {
				site.Offset = site.Start
				dateAsText(site)
			}
		}
	}
	makesDates := slices.ContainsFunc(p.Globals, func(g program.Global) bool { return g.Path == "Date" })
	for _, site := range p.Texts {
		if makesDates && isDate(p, site.Expr) {
			dateAsText(site)
		}
	}
	return findings
}

func localeFix(method []byte) string {
	switch string(method) {
	case "localeCompare":
		return "compare with < and >, as in a < b ? -1 : a > b ? 1 : 0"
	case "toLocaleUpperCase", "toLocaleLowerCase":
		return "use toUpperCase or toLowerCase"
	case "toLocaleDateString", "toLocaleTimeString":
		return formatDate
	case "toLocaleString":
		return "use String or toFixed for a number, and toISOString for a date"
	}
	return ""
}

func isDate(p *pass, e js.IExpr) bool {
	isNew := func(e js.IExpr) bool {
		made, ok := p.Resolve(e).(*js.NewExpr)
		return ok && p.Path(made.X) == "Date"
	}
	return isNew(e) || p.HoldsOnly(e, isNew)
}

// isOwnMethod reports whether object.name is the bundle's, and not a built-in.
func isOwnMethod(p *pass, object js.IExpr, name string) bool {
	return p.DefinesMethod(name) && p.IsOwn(object)
}
