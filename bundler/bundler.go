// Package bundler turns a TypeScript core into one es2020 script, and keeps
// packages out of it.
package bundler

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/caliber/caliber/bundler/internal/strict"

	"github.com/caliber/caliber/bundler/internal/babel"
	"github.com/caliber/caliber/bundler/internal/npm"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
)

// Where a project keeps its bundle.
const (
	CodeFile = ".caliber/core.js"
	MapFile  = ".caliber/core.js.map"
	MetaFile = ".caliber/core.meta.json"
)

// Extensions are what an import without one tries. The order is that of Expo's
// Metro, so that phone and watch take the same file.
var Extensions = []string{".ts", ".tsx", ".mjs", ".js", ".jsx", ".json", ".cjs"}

// Options say what to bundle. Paths and globs are relative to Root, which must
// be a real, absolute path.
type Options struct {
	Root, Entry string
	Allow, Deny []string
	// AllowRequire matches files in which a require may stay unresolved.
	AllowRequire []string
	Define       map[string]string
}

// Tracker is told of everything that the bundle depends on. It must be safe for
// concurrent use.
type Tracker interface {
	ReadFile(path string, limit int64) ([]byte, error)
	TrackNames(dir string, stems []string)
	DoNotCache()
}

// Bundle is a core that passed the guard. It is the same from any checkout.
type Bundle struct {
	Code, Map, Meta []byte
	Inputs
	// Warnings joins what esbuild warned of. It is not part of the binary form.
	Warnings error

	metafile *Metafile // unless it came from the cache
}

// Inputs are what a bundle rests on, in a form that is the same on every machine.
// The Tracker is told of these, and of what is particular to this machine.
type Inputs struct {
	// Files has the digest of the text of each module and tsconfig, by path.
	Files map[string]string
	// Manifests has what each package.json said of which file an import means.
	Manifests map[string]Fields
	// Lookups has each path at which an import tries the Extensions, with the one
	// that it found there, or "".
	Lookups map[string]string
}

// ModuleHeadedBy returns the module whose code follows a line of the bundle, or
// "" if that line is not one of esbuild's headings.
func (b *Bundle) ModuleHeadedBy(line string) string {
	if name, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "  // "); ok && b.Files[name] != "" {
		return name
	}
	return ""
}

// IsLibrary reports whether the entry is known to export no createCore. What a CommonJS
// module exports is known only when it runs.
func (b *Bundle) IsLibrary() bool {
	has := func(text string) bool { return bytes.Contains(b.Code, []byte(text)) }
	return has("\n  return __toCommonJS(") && !has(" createCore: () =>") && !has("__reExport(")
}

// MarshalBinary is many times faster than JSON on megabytes of text.
func (b *Bundle) MarshalBinary() ([]byte, error) {
	rest, err := json.Marshal(b.Inputs)
	// JSON holds no NUL, so only the code can, and it goes last.
	return bytes.Join([][]byte{rest, b.Map, b.Meta, b.Code}, []byte{0}), err
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (b *Bundle) UnmarshalBinary(data []byte) error {
	parts := bytes.SplitN(data, []byte{0}, 4)
	if len(parts) < 4 {
		return io.ErrUnexpectedEOF
	}
	err := json.Unmarshal(parts[0], &b.Inputs)
	b.Map, b.Meta, b.Code = parts[1], parts[2], parts[3]
	return err
}

// Build bundles the core. It writes nothing.
func Build(options Options, tracker Tracker) (*Bundle, error) {
	b := &build{Options: options, tracker: tracker, loaded: map[string]string{}, manifests: map[string]*npm.Manifest{}}
	if manifest := b.strayPnP(); manifest != "" {
		if err := b.refuseStrayPnP(manifest, b.survey()); err != nil {
			return nil, err
		}
	}
	result, g, err := b.compile()
	if err != nil {
		return nil, err
	}
	if broken := b.brokenConfigs(result.Errors); broken != nil {
		return nil, broken
	}
	problems := b.diagnose(result)
	if len(result.Errors) > 0 {
		// A package often breaks the build before the guard can see it: React
		// Native's sources do not parse. The guard's message is the useful one.
		if err := b.guard(b.survey()); err != nil {
			return nil, err
		}
		return nil, diag.Join(problems)
	}

	if err := b.guard(g); err != nil {
		// Only the slower survey knows the line of each import.
		return nil, cmp.Or(b.guard(b.survey()), err)
	}

	bundle := &Bundle{Meta: []byte(result.Metafile), Inputs: b.trackResolution(g), Warnings: diag.Join(problems), metafile: g.meta}
	for _, file := range result.OutputFiles {
		switch name := fsx.Rel(b.Root, file.Path); name {
		case CodeFile:
			bundle.Code = file.Contents
		case MapFile:
			bundle.Map = file.Contents
		default:
			return nil, b.entryProblem("the core imports a style sheet, which a watch cannot use", "import it from the phone's code")
		}
	}
	if g.hasCommonJS {
		bundle.Code = babel.ImportCommonJS(bundle.Code)
	}
	if !g.hasCommonJS || !strict.AfterCommonJS(&bundle.Code, bundle.ModuleHeadedBy) && b.wantsStrict() {
		strict.Whole(&bundle.Code, &bundle.Map)
	}
	if problems = append(problems, diag.From(b.requireMembers(bundle))...); diag.ExitStatus(problems) != 0 {
		return nil, diag.Join(problems)
	}
	return bundle, nil
}

// build is the state of one Build.
type build struct {
	Options
	tracker Tracker

	// These say how the next pass builds.
	redirects      bool // with the plugin likeMetro
	runsEverything bool // whatever "sideEffects" says
	verbatim       bool // from the modules' own text

	metRedirect atomic.Bool

	mu        sync.Mutex
	loaded    map[string]string        // digest by path
	manifests map[string]*npm.Manifest // by folder
}

func (b *build) esbuildOptions(plugins ...api.Plugin) api.BuildOptions {
	return api.BuildOptions{
		AbsWorkingDir:     b.Root,
		EntryPoints:       []string{fsx.Abs(b.Root, b.Entry)},
		Outfile:           filepath.FromSlash(CodeFile),
		Bundle:            true,
		Format:            api.FormatIIFE,
		GlobalName:        "CaliberCore",
		Target:            api.ES2020,
		Platform:          api.PlatformNeutral,
		MainFields:        mainFields,
		Conditions:        conditions,
		TsconfigRaw:       b.tsconfigWith(babel.CompilerOptions),
		JSX:               api.JSXAutomatic, // as in Expo's tsconfig, which may not be installed
		KeepNames:         true,
		IgnoreAnnotations: b.runsEverything,
		ResolveExtensions: Extensions,
		Define:            b.Define,
		Sourcemap:         api.SourceMapLinked,
		Metafile:          true,
		Plugins:           plugins,
		LogOverride:       overrides(),
	}
}

func (b *build) entryProblem(message, fix string) error {
	return diag.Diagnostic{Name: "bundle", Position: diag.Position{File: b.Entry, Line: 1}, Message: message, Fix: fix}
}

// allows does not let a wildcard that admits a package admit the packages that
// are installed inside it, unless the glob names those too.
func (b *build) allows(file string) bool {
	outer, inner, nested := npm.CutAtPackage(file)
	return slices.ContainsFunc(b.Allow, func(glob string) bool {
		if !fsx.Match(glob, file) {
			return false
		}
		_, named, names := npm.CutAtPackage("/" + glob)
		return !nested || names && fsx.Match(named, inner) || !fsx.Match(glob, outer+strings.TrimPrefix(inner, npm.PackageName(inner)))
	})
}

// denies errs towards yes: it ignores case, and a folder covers what is in it.
func (b *build) denies(file string) bool {
	return slices.ContainsFunc(b.Deny, func(glob string) bool {
		glob, file := strings.ToLower(glob), strings.ToLower(file)
		return fsx.Match(glob, file) || !strings.HasSuffix(glob, "*") && fsx.Match(glob+"/**", file)
	})
}
