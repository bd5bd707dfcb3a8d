package bundler

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/caliber/caliber/bundler/internal/npm"

	"github.com/caliber/caliber/internal/base/fsx"
)

// trackResolution tells the tracker of every place where a new file, or an edit
// to a config, could make an import resolve otherwise. esbuild does not say
// where it looked, so this errs towards too many. It returns those
// inputs that are the same on every machine.
func (b *build) trackResolution(g graph) Inputs {
	if g.hasGlob {
		b.tracker.DoNotCache()
	}
	r := resolution{build: b, stems: map[string]map[string]bool{}, configs: map[string]*tsconfig{}, digests: maps.Clone(b.loaded), lookups: map[string]string{}}
	r.name(fsx.Abs(b.Root, b.Entry))
	r.configFor(b.Root)
	for _, file := range slices.Sorted(maps.Keys(b.loaded)) {
		r.name(fsx.Abs(b.Root, file))
		r.lookups[strings.TrimSuffix(file, path.Ext(file))] = path.Ext(file)
		// The phone may import the core by its folder.
		if folder, name := path.Split(file); folder != "" && fsx.Stem(name) == "index" {
			r.note(fsx.Abs(b.Root, folder))
		}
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
	return Inputs{r.digests, b.steeringFields(g), r.lookups}
}

type resolution struct {
	*build
	stems   map[string]map[string]bool // by folder
	configs map[string]*tsconfig       // by folder: the one in force there
	digests map[string]string
	lookups map[string]string
}

func (r *resolution) imported(from string, e edge) {
	dir := filepath.Dir(from)
	if npm.IsPath(e.specifier) {
		if base := fsx.Abs(dir, e.specifier); r.namesFile(e) {
			r.name(base) // a file won, and no folder can beat it
			r.note(base)
		} else {
			r.lookUp(base)
		}
		return
	}
	for _, base := range slices.Concat(r.configFor(r.Root).candidates(e.specifier), r.configFor(dir).candidates(e.specifier)) {
		r.lookUp(base)
	}
	if npm.PackageName(e.specifier) != "" {
		r.installed(from, e)
	} else if strings.HasPrefix(e.specifier, "#") && fsx.InNodeModules(e.to) {
		r.tracker.DoNotCache() // a package.json maps it to a package whose name we never see
	}
}

// installed notes where a package is looked for. How many folders lie above the
// project differs by machine, so only those up to the package's are lookups.
func (r *resolution) installed(from string, e edge) {
	var nearer []string
	found := !fsx.InNodeModules(e.to) && r.homeOf(fsx.Abs(r.Root, e.to)) == r.homeOf(from) // an alias won
	for above := range ancestors(from) {
		base := filepath.Join(above, "node_modules", e.specifier)
		r.candidate(base, func(string) {})
		if !found && fsx.Exists(filepath.Join(above, "node_modules", npm.PackageName(e.specifier))) {
			found = true
			for _, base := range append(nearer, base) {
				r.lookUp(base)
			}
		}
		nearer = append(nearer, base)
	}
}

// lookUp is candidate for a path that an import tries on every machine.
func (r *resolution) lookUp(path string) { r.candidate(path, r.note) }

// note adds a lookup that found nothing, unless a module is at that path. The
// project's own folder and those above it have other names on other machines.
func (r *resolution) note(path string) {
	base := fsx.Rel(r.Root, path)
	if _, known := r.lookups[base]; !known && r.loaded[base] == "" && !isWithin(path, r.Root) {
		r.lookups[base] = ""
	}
}

// name notes the variants of a path's last element, and of each folder on the
// way to it, since any of those may be a link.
func (r *resolution) name(path string) {
	for dir := range ancestors(path) {
		known := r.stems[dir] != nil
		if !known {
			r.stems[dir] = map[string]bool{"package": true, "tsconfig": true, "jsconfig": true}
			r.manifestIn(dir)
		}
		r.stems[dir][fsx.Stem(filepath.Base(path))] = true
		if known {
			return
		}
		path = dir
	}
}

// candidate notes a path that may resolve as a file or as a folder, and calls
// tried with each path at which that tries the extensions.
func (r *resolution) candidate(path string, tried func(base string)) {
	bases := []string{path}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		bases = append(bases, filepath.Join(path, "index"))
		m := r.manifestIn(path)
		for _, main := range m.Mains() {
			bases = append(bases, filepath.Join(path, main), filepath.Join(path, main, "index"))
		}
	}
	for _, base := range bases {
		r.name(base)
		tried(base)
	}
}
