package bundler

import (
	"path"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/caliber/caliber/bundler/internal/effects"
	"github.com/caliber/caliber/internal/base/fsx"
)

// compile runs esbuild, and again if that shows that agreeing with Metro takes
// more than most cores need.
func (b *build) compile() (api.BuildResult, graph, error) {
	b.verbatim = false
	result := b.pass()
	if len(result.Errors) > 0 || b.metRedirect.Load() {
		b.redirects = true
		result = b.pass()
	}
	var g graph
	var err error
	if len(result.Errors) == 0 {
		g, err = b.readMetafile(result.Metafile)
	}
	if b.dropsEffects(result, g) {
		b.runsEverything = true
		result = b.pass()
		g, err = b.readMetafile(result.Metafile)
	}
	if len(result.Errors)+len(result.Warnings) > 0 {
		// esbuild's messages do not follow source maps.
		b.verbatim = true
		if plain := b.pass(); len(plain.Errors) >= len(result.Errors) {
			result.Errors, result.Warnings = plain.Errors, plain.Warnings
		}
	}
	return result, g, err
}

func (b *build) pass() api.BuildResult {
	clear(b.loaded)
	return api.Build(b.esbuildOptions(b.loader(), b.likeMetro(), b.externals()))
}

// dropsEffects reports whether "sideEffects" in a package.json made esbuild drop
// something that matters. Metro runs every module that is imported. An installed
// package is believed unless it is evidently wrong, or lodash-es would come whole.
func (b *build) dropsEffects(result api.BuildResult, g graph) bool {
	if len(result.Errors) > 0 {
		return false
	} else if slices.ContainsFunc(result.Warnings, func(m api.Message) bool { return m.ID == "ignored-bare-import" }) {
		return true
	}
	var kept map[[2]string]bool // by importer and specifier
	for file := range b.loaded {
		if g.kept[file] {
			continue
		} else if _, m := b.nearestManifest(fsx.Abs(b.Root, file)); m.SideEffects == nil || m.SideEffects == true {
			continue
		} else if !fsx.InNodeModules(file) {
			return true
		}
		if kept == nil {
			kept = map[[2]string]bool{}
			for _, e := range g.edges {
				kept[[2]string{e.from, e.specifier}] = g.kept[e.to]
			}
		}
		text, _ := fsx.ReadFile(fsx.Abs(b.Root, file), maxModuleSize) // it has just been loaded
		if b.allows(file) && path.Ext(file) != ".json" && effects.ReachesOut(fsx.Text(text), func(specifier string) bool { return kept[[2]string{file, specifier}] }) {
			return true
		}
	}
	return false
}
