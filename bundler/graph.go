package bundler

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/caliber/caliber/bundler/internal/npm"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
)

// An edge is one import. Paths are real, and relative to the project.
type edge struct {
	from      string // "" for the entry
	specifier string
	to        string // "" if it is not a file that was bundled
	isRequire bool
	at        diag.Position
}

// namesFile reports whether an import is a path that led to a file in the folder
// that it names, and so through no index, manifest or linked folder.
func (b *build) namesFile(e edge) bool {
	if !npm.IsPath(e.specifier) {
		return false
	}
	written := fsx.Abs(filepath.Dir(fsx.Abs(b.Root, e.from)), e.specifier)
	return filepath.Dir(written) == filepath.Dir(fsx.Abs(b.Root, e.to))
}

type graph struct {
	meta        *Metafile
	edges       []edge
	kept        map[string]bool // the modules of which code is left
	hasCommonJS bool
	hasGlob     bool // an import such as require(`./levels/${n}`)
}

// readMetafile returns the graph of a build that succeeded.
func (b *build) readMetafile(text string) (graph, error) {
	meta, err := parseMetafile([]byte(text))
	if err != nil {
		return graph{}, err
	}
	entry := b.fileOf(meta.EntryPoint)
	g := graph{meta: meta, edges: []edge{{to: entry}}, kept: map[string]bool{}}
	for name, input := range meta.Sizes {
		g.kept[b.fileOf(name)] = input.BytesInOutput > 0
	}
	// The output lists the real externals. The inputs say whose each is, but list
	// erased type imports too.
	unplaced := map[string]bool{}
	for _, external := range meta.Externals {
		unplaced[external.Path] = true
	}
	for name, input := range meta.Inputs {
		g.hasCommonJS = g.hasCommonJS || input.Format == "cjs"
		for _, imported := range input.Imports {
			if strings.HasPrefix(imported.Path, EmptyModule+":") {
				continue
			} else if !imported.External {
				g.edges = append(g.edges, edge{from: b.fileOf(name), specifier: imported.Original, to: b.fileOf(imported.Path)})
			} else if _, ok := unplaced[imported.Path]; ok {
				unplaced[imported.Path] = false
				g.edges = append(g.edges, edge{from: b.fileOf(name), specifier: imported.Path, isRequire: imported.Kind == "require-call"})
			}
			g.hasGlob = g.hasGlob || strings.Contains(imported.Path, "*")
		}
	}
	for external, stray := range unplaced {
		if stray {
			g.edges = append(g.edges, edge{from: entry, specifier: external})
		}
	}
	return g, nil
}

// fileOf returns the file behind a name in the metafile, which may carry a query
// or import attributes, or be no file at all.
func (b *build) fileOf(name string) string {
	for b.loaded[name] == "" && name != "" {
		name = name[:max(strings.LastIndexAny(name, "?# "), 0)]
	}
	return name
}

// survey returns the graph with the position of each import, whether or not the
// build succeeds. It asks for a warning at every import, because esbuild fills
// in the position of a warning that has none.
func (b *build) survey() graph {
	type again struct{}
	var mu sync.Mutex
	var g graph
	surveyor := api.Plugin{Name: "survey", Setup: func(plugin api.PluginBuild) {
		plugin.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.PluginData == (again{}) {
				return api.OnResolveResult{}, nil
			}
			resolved := plugin.Resolve(args.Path, api.ResolveOptions{
				Importer: args.Importer, Namespace: args.Namespace, ResolveDir: args.ResolveDir, Kind: args.Kind, PluginData: again{},
			})
			e := edge{specifier: args.Path, isRequire: args.Kind == api.ResolveJSRequireCall}
			if resolved.Namespace == EmptyModule {
				return api.OnResolveResult{}, nil
			} else if len(resolved.Errors) == 0 && !resolved.External && resolved.Namespace == "file" {
				e.to = fsx.Rel(b.Root, resolved.Path)
			}
			if args.Kind == api.ResolveEntryPoint {
				mu.Lock()
				defer mu.Unlock()
				g.edges = append(g.edges, edge{to: e.to})
				return api.OnResolveResult{}, nil
			}
			e.from = fsx.Rel(b.Root, args.Importer)
			return api.OnResolveResult{Warnings: []api.Message{{Text: args.Path, Detail: e}}}, nil
		})
	}}
	b.verbatim = true
	result := api.Build(b.esbuildOptions(surveyor, b.loader(), b.likeMetro()))

	failed := map[diag.Position]bool{}
	for _, message := range result.Errors {
		failed[position(message.Location)] = true
	}
	for _, message := range result.Warnings {
		if e, ok := message.Detail.(edge); ok {
			e.at = position(message.Location)
			// A mistyped path or alias is esbuild's to explain.
			if e.to != "" || !failed[e.at] || npm.PackageName(e.specifier) != "" {
				g.edges = append(g.edges, e)
			}
		}
	}
	slices.SortStableFunc(g.edges, func(a, b edge) int {
		return cmp.Or(strings.Compare(a.from, b.from), a.at.Line-b.at.Line, a.at.Column-b.at.Column)
	})
	return g
}
