package bundler

import (
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
)

const staticImport = "use an import with a literal path, which the guard can follow"

// silentFaults are what esbuild lets pass, although the bundle would then break
// on a watch or hide an import from the guard. Each has its fix.
var silentFaults = map[string]string{
	"unsupported-require-call":     staticImport,
	"unsupported-dynamic-import":   staticImport,
	"indirect-require":             staticImport,
	"require-resolve-not-external": staticImport,
	"empty-glob":                   staticImport,
	"empty-import-meta":            "remove it: a watch has no modules at run time",
}

func overrides() map[string]api.LogLevel {
	levels := map[string]api.LogLevel{}
	for id := range silentFaults {
		levels[id] = api.LogLevelWarning // diagnose judges them
	}
	return levels
}

func (b *build) diagnose(result api.BuildResult) []diag.Diagnostic {
	var list []diag.Diagnostic
	for _, message := range result.Errors {
		d := convert(message)
		if message.Location == nil && strings.Contains(message.Text, "define") {
			d.Severity, d.Position, d.Fix = diag.Fatal, diag.Position{File: "caliber.toml"}, `under core.define, write a string as '"text"'`
		}
		list = append(list, d)
	}
	for _, message := range result.Warnings {
		d := convert(message)
		switch isRequire := strings.Contains(message.ID, "require"); {
		case isRequire && fsx.MatchAny(b.AllowRequire, d.File):
			continue
		case isRequire && fsx.InNodeModules(d.File):
			d.Fix = allowRequireFix(d.File)
		case silentFaults[message.ID] != "":
			d.Fix = silentFaults[message.ID]
		case !strings.HasPrefix(message.Text, "Cannot find base config file"):
			d.Severity = diag.Warning
		case strings.Contains(message.Text, `"expo/tsconfig.base`):
			continue // it holds nothing that changes a bundle
		default:
			d.Fix = "install it: without it this machine would build another bundle than the next"
		}
		list = append(list, d)
	}
	return list
}

// brokenConfigs returns the errors in a package.json or a tsconfig. esbuild goes
// on without that file, so whatever else it reports may only follow from them.
func (b *build) brokenConfigs(errs []api.Message) error {
	var broken []diag.Diagnostic
	for _, message := range errs {
		if d := convert(message); path.Ext(d.File) == ".json" && (b.loaded[d.File] == "" || path.Base(d.File) == "package.json") {
			d.Message, d.Fix = "this file is not valid JSON: "+d.Message, "correct it; imports are resolved by it"
			broken = append(broken, d)
		}
	}
	return diag.Join(broken)
}

// A remedy is the Detail of a message that one of our plugins gives.
type remedy string

func convert(message api.Message) diag.Diagnostic {
	d := diag.Diagnostic{Name: "bundle", Position: position(message.Location), Message: message.Text}
	for _, note := range message.Notes {
		if note.Location != nil {
			note.Text = position(note.Location).String() + ": " + note.Text
		}
		// esbuild's advice on its own options is of no use to our users.
		if note.Text != "" && !slices.ContainsFunc([]string{"as external", "output format", "api.Platform"}, func(advice string) bool { return strings.Contains(note.Text, advice) }) {
			d.Notes = append(d.Notes, note.Text)
		}
	}
	if message.Location != nil && message.Location.Suggestion != "" {
		d.Fix = "write " + message.Location.Suggestion
	}
	if fix, ok := message.Detail.(remedy); ok {
		d.Fix = string(fix)
	}
	return d
}

func position(at *api.Location) diag.Position {
	if at == nil {
		return diag.Position{}
	}
	return diag.Position{File: at.File, Line: at.Line, Source: at.LineText}.Seek(at.Column)
}
