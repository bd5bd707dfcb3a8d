// Package checks holds the static rules: what can be found in a bundle without
// running it. Each rule is a file, whose text is also its page in docs/rules.md.
package checks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/caliber/caliber/checks/internal/modules"

	"github.com/caliber/caliber/bundler"
	"github.com/caliber/caliber/checks/internal/program"
	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/core/sourcemap"
)

// Rule is one static rule. Its texts are Markdown.
type Rule struct {
	Name    string
	Finds   string // in a line
	Reason  string
	Fix     string
	Example string // TypeScript that breaks the rule, if one file can
	Limits  string // what is no finding, and what the rule cannot see

	// OfPhone is set for a rule that applies only where there is a phone app.
	OfPhone bool
	// NamesGlobal is set for a rule whose waivers may name one global.
	NamesGlobal bool

	find func(*pass) []finding
}

// Rules returns every rule, in the order of the docs.
func Rules() []*Rule {
	return []*Rule{
		&missingGlobal, &openDefine, &localeCall, &engineMath, &powerOperator,
		&sortComparator, &dateString, &engineSyntax, &platformSibling,
		&hermesBuiltin, &namespaceOrder, &sloppyMode, &earlyRead, &decorator, &bundleSize,
	}
}

// Names returns the name of every rule.
func Names() (names []string) {
	for _, rule := range Rules() {
		names = append(names, rule.Name)
	}
	return names
}

// NamesGlobal reports whether a waiver of the named rule may name one global.
func NamesGlobal(name string) bool {
	return slices.ContainsFunc(Rules(), func(rule *Rule) bool { return rule.Name == name && rule.NamesGlobal })
}

// Level is what a rule's findings do to the run.
type Level string

// A rule that is given no level has Error.
const (
	Error Level = "error"
	Warn  Level = "warn"
	Off   Level = "off"
)

// Options are a project's settings. Paths are relative to Root, with slashes.
type Options struct {
	Root         string
	Entry        string
	PortableMath string // the SDK's module
	MaxBytes     int
	MaxBytesAt   Position // where that is set
	// ReactNative is the app's minor version of it, such as 86, or 0 if there is no phone app.
	ReactNative int
	Levels      map[string]Level
	Waivers     []Waiver
}

// Position is a place in caliber.toml.
type Position struct {
	File         string
	Line, Column int
	Source       string
}

// Tracker is told of the folders that the rules look into.
type Tracker interface {
	TrackNames(dir string, stems []string)
}

// Result is what the rules made of a bundle.
type Result struct {
	Findings error // joins them all, warnings too
	Applied  int   // rules that ran
	Off      int   // rules that the settings kept from running
	Found    int   // findings that stand, shown or not
	Waived   int

	shown []diag.Diagnostic
}

// A finding is a diagnostic that does not know its rule or level yet.
type finding struct {
	diag.Diagnostic
	// offset is its place in the bundle, unless the diagnostic has a File.
	offset int
	// token, if set, is where the column moves on to. Source maps leave out operators.
	token string
	// module is the bundled file. It is not the File if that came with a source map.
	module    string
	wholeFile bool
	global    string // what is missing, as a waiver names it
}

func found(offset int, fix, format string, args ...any) finding {
	return finding{Diagnostic: diag.Diagnostic{Message: fmt.Sprintf(format, args...), Fix: fix}, offset: offset}
}

func (f finding) of(global string) finding {
	f.global = global
	return f
}

// A pass is what the rules look at. What is costly is read when first asked for.
type pass struct {
	Options
	*program.Program
	bundle    *bundler.Bundle
	tracker   Tracker
	modules   func() (*modules.Graph, error)
	sources   map[string][]byte
	sourceMap func() (*sourcemap.Map, error)
	layout    func() layout
	err       error // why a rule could not finish
}

// maxShown keeps one library from burying the other rules' findings.
const maxShown = 100

func newPass(bundle *bundler.Bundle, options Options, tracker Tracker) (*pass, error) {
	p := &pass{Options: options, bundle: bundle, tracker: tracker, sources: map[string][]byte{}}
	p.modules = sync.OnceValues(func() (*modules.Graph, error) { return modules.Of(bundle) })
	p.sourceMap = sync.OnceValues(func() (*sourcemap.Map, error) { return sourcemap.Parse(bundle.Map) })
	p.layout = sync.OnceValue(func() layout { return layOut(bundle) })
	return p, p.parse()
}

// Run applies the rules to a bundle. An error means that it could not.
func Run(bundle *bundler.Bundle, options Options, tracker Tracker) (Result, error) {
	p, err := newPass(bundle, options, tracker)
	if err != nil {
		return Result{}, err
	}

	waivers, problems := p.waivers()
	var result Result
	for _, rule := range Rules() {
		if options.Levels[rule.Name] == Off {
			result.Off++
		} else if !rule.OfPhone || options.ReactNative > 0 {
			result.add(p, rule, waivers)
		}
	}
	result.Findings = diag.Join(slices.Concat(problems, result.shown, unused(waivers, options.Levels)))
	return result, p.err
}

// parse sets the Program, and meanwhile reads what is sure to be needed.
func (p *pass) parse() (err error) {
	var ahead sync.WaitGroup
	defer ahead.Wait()
	ahead.Go(func() {
		// A failure is reported by whoever asks next.
		if p.bundle.Files[p.PortableMath] != "" {
			_, _ = p.modules()
		}
		if len(p.Waivers) > 0 || p.mayHaveComments() {
			_, _ = p.sourceMap()
		}
	})

	p.Program, err = program.Parse(p.bundle.Code)
	if syntax, ok := errors.AsType[program.SyntaxError](err); ok {
		// No level or waiver applies, since no rule has run.
		return diag.Diagnostic{
			Name: engineSyntax.Name, Position: p.origin(syntax.Line, syntax.Column),
			Message: "the bundle does not parse: " + syntax.Message, Fix: rewriteSyntax,
		}
	}
	return err
}

func (r *Result) add(p *pass, rule *Rule, waivers []*waiver) {
	findings := p.locate(rule.find(p))
	slices.SortStableFunc(findings, func(a, b finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	findings = slices.CompactFunc(findings, func(a, b finding) bool { return a.Position == b.Position && a.Message == b.Message })
	all := len(findings)
	findings = slices.DeleteFunc(findings, func(f finding) bool { return waive(waivers, rule, f) })
	r.Applied++
	r.Found += len(findings)
	r.Waived += all - len(findings)

	shown := findings[:min(len(findings), maxShown)]
	for i, f := range shown {
		f.Name = rule.Name
		if p.Levels[rule.Name] == Warn {
			f.Severity = diag.Warning
		}
		if modules.PackageOf(f.module) != "" || strings.HasPrefix(f.module, "../") {
			f.Notes = append(f.Notes, p.chainTo(f.module)...)
		}
		if i == maxShown-1 && len(findings) > maxShown {
			f.Notes = append(f.Notes, fmt.Sprintf("%d more findings of this rule are not shown", len(findings)-maxShown))
		}
		f.clip()
		// Once for each package, and not where one import mends them all.
		folder := modules.PackageOf(f.module)
		if folder != "" && rule != &engineMath && (i == len(shown)-1 || modules.PackageOf(shown[i+1].module) != folder) {
			f.Fix += suggestWaivers(rule, folder, findings)
		}
		r.shown = append(r.shown, f.Diagnostic)
	}
}
