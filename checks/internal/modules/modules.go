// Package modules answers the rules' questions about a bundle's modules, from
// esbuild's metafile.
package modules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/caliber/caliber/bundler"
)

// Graph is a bundle's modules. Paths are relative to the project.
type Graph struct {
	*bundler.Metafile
	via map[string]Import // once a chain is asked for
}

// Of returns a bundle's graph.
func Of(bundle *bundler.Bundle) (*Graph, error) {
	meta, err := bundle.Metafile()
	return &Graph{Metafile: meta}, err
}

// Kept returns the modules of which the bundle has code, in order of name.
func (g *Graph) Kept() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g.Sizes)), func(name string) bool { return g.Size(name) == 0 })
}

// Size returns a module's bytes in the bundle.
func (g *Graph) Size(name string) int { return g.Sizes[name].BytesInOutput }

// IsCommonJS reports whether a module is not an ES module.
func (g *Graph) IsCommonJS(name string) bool { return g.Inputs[name].Format == "cjs" }

// FirstToRun returns the module whose code runs first, taking a unit and all
// that it imports as one module.
func (g *Graph) FirstToRun(unit string) string {
	seen := map[string]bool{}
	var visit func(name string) string
	visit = func(name string) string {
		seen[name] = true
		for _, imported := range g.Inputs[name].Imports {
			// When a require() runs, and whether, is up to the code around it.
			if name != unit && imported.Kind == "import-statement" && !imported.External && !seen[imported.Path] {
				if first := visit(imported.Path); first != "" {
					return first
				}
			}
		}
		if g.Size(name) == 0 {
			return ""
		}
		return name
	}
	return visit(g.EntryPoint)
}

// LeavesChoice reports whether file is imported without its extension. The
// phone's own code may import the entry so.
func (g *Graph) LeavesChoice(file string) bool {
	for module := range maps.Values(g.Inputs) {
		for _, imported := range module.Imports {
			if imported.Path == file && !strings.HasSuffix(imported.Original, path.Base(file)) {
				return true
			}
		}
	}
	return file == g.EntryPoint
}

// Import is one module's import of another.
type Import struct{ From, Specifier string }

// Chain returns a shortest chain of imports from the entry to a module.
func (g *Graph) Chain(name string) (chain []Import) {
	if g.via == nil {
		g.via = map[string]Import{g.EntryPoint: {}}
		for queue := []string{g.EntryPoint}; len(queue) > 0; queue = queue[1:] {
			for _, imported := range g.Inputs[queue[0]].Imports {
				if _, seen := g.via[imported.Path]; !seen && !imported.External {
					g.via[imported.Path] = Import{queue[0], imported.Original}
					queue = append(queue, imported.Path)
				}
			}
		}
	}
	for link := g.via[name]; link.From != ""; link = g.via[link.From] {
		chain = append(chain, link)
	}
	slices.Reverse(chain)
	return chain
}

// PackageOf returns the folder of the installed package that holds a file, or "".
func PackageOf(file string) string {
	segments := strings.Split(file, "/")
	for i, segment := range slices.Backward(segments[:len(segments)-1]) {
		if segment == "node_modules" {
			if strings.HasPrefix(segments[i+1], "@") {
				i++
			}
			return strings.Join(segments[:min(i+2, len(segments))], "/")
		}
	}
	return ""
}
