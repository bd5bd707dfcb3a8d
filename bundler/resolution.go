package bundler

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/step"
)

// trackResolution tells the tracker of every place where a new file, or an edit
// to a config, could make an import resolve otherwise. esbuild does not say
// where it looked, so this errs towards too many. It returns the digests of the
// project's own tsconfigs.
func (b *build) trackResolution(g graph) map[string]string {
	if g.hasGlob {
		b.tracker.DoNotCache()
	}
	r := resolution{build: b, stems: map[string]map[string]bool{}, configs: map[string]*tsconfig{}, digests: map[string]string{}}
	r.candidate(fsx.Abs(b.Root, b.Entry))
	for file := range b.loaded {
		r.name(fsx.Abs(b.Root, file))
		r.configFor(filepath.Dir(fsx.Abs(b.Root, file)))
	}

	seen := map[[2]string]bool{}
	for _, e := range g.edges {
		from := fsx.Abs(b.Root, e.from)
		dir := filepath.Dir(from)
		if key := [2]string{dir, e.specifier}; e.specifier != "" && !seen[key] {
			seen[key] = true
			r.imported(from, e)
		}
	}
	var listing sync.WaitGroup
	for dir, stems := range r.stems {
		listing.Go(func() { b.tracker.TrackNames(dir, slices.Collect(maps.Keys(stems))) })
	}
	listing.Wait()
	return r.digests
}

type resolution struct {
	*build
	stems   map[string]map[string]bool // by folder
	configs map[string]*tsconfig       // by folder: the one in force there
	digests map[string]string
}

func (r *resolution) imported(from string, e edge) {
	dir := filepath.Dir(from)
	if isPath(e.specifier) {
		if base := fsx.Abs(dir, e.specifier); r.namesFile(e) {
			r.name(base) // a file won, and no folder can beat it
		} else {
			r.candidate(base)
		}
		return
	}
	for _, base := range r.configFor(dir).candidates(e.specifier) {
		r.candidate(base)
	}
	if packageName(e.specifier) != "" {
		for above := range ancestors(from) {
			r.candidate(filepath.Join(above, "node_modules", e.specifier))
		}
	} else if strings.HasPrefix(e.specifier, "#") && inNodeModules(e.to) {
		r.tracker.DoNotCache() // a package.json maps it to a package whose name we never see
	}
}

// name notes the variants of a path's last element, and of each folder on the
// way to it, since any of those may be a link.
func (r *resolution) name(path string) {
	for dir := range ancestors(path) {
		known := r.stems[dir] != nil
		if !known {
			r.stems[dir] = map[string]bool{"package": true, "tsconfig": true, "jsconfig": true, "pnp": true}
			r.manifestIn(dir)
		}
		r.stems[dir][step.Stem(filepath.Base(path))] = true
		if known {
			return
		}
		path = dir
	}
}

// candidate notes a path that may resolve as a file or as a folder.
func (r *resolution) candidate(path string) {
	r.name(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		r.name(filepath.Join(path, "index"))
		m := r.manifestIn(path)
		for _, main := range stringsIn([]any{m.Module, m.Main}) {
			r.name(filepath.Join(path, main))
			r.name(filepath.Join(path, main, "index"))
		}
	}
}
