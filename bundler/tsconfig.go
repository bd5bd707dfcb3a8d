package bundler

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/caliber/caliber/bundler/internal/npm"

	"github.com/tidwall/jsonc"

	"github.com/caliber/caliber/internal/base/fsx"
)

// tsconfig holds all that a chain of tsconfigs says of where names resolve,
// with nothing overridden. esbuild applies them; this only bounds its search.
type tsconfig struct {
	dir     string
	bases   []string // every folder that paths may be relative to
	baseURL []string
	paths   map[string][]string
	read    map[string]bool
}

// tsconfigIn returns the path of a folder's own tsconfig, or "".
func tsconfigIn(dir string) string {
	for _, name := range []string{"tsconfig.json", "jsconfig.json"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// configFor returns the chain in force in a folder.
func (r *resolution) configFor(dir string) *tsconfig {
	if r.configs[dir] != nil {
		return r.configs[dir]
	}
	c := &tsconfig{dir: dir, paths: map[string][]string{}, read: map[string]bool{}}
	if file := tsconfigIn(dir); file != "" {
		r.readConfig(c, file)
	}
	if parent := filepath.Dir(dir); len(c.read) == 0 && parent != dir {
		if isWithin(r.Root, dir) && !fsx.InNodeModules(fsx.Rel(r.Root, dir)) {
			r.note(filepath.Join(dir, "tsconfig"))
		}
		c = r.configFor(parent)
	}
	r.configs[dir] = c
	return c
}

func (r *resolution) readConfig(c *tsconfig, path string) {
	r.name(path)
	if info, err := os.Stat(path); err != nil || info.IsDir() || c.read[path] {
		return
	}
	c.read[path] = true
	var file struct {
		Extends         any
		CompilerOptions struct {
			BaseURL *string
			Paths   map[string][]string
		}
	}
	data, err := r.tracker.ReadFile(path, maxConfigSize)
	text := fsx.Text(data)
	if err != nil || json.Unmarshal(jsonc.ToJSON(text), &file) != nil {
		r.tracker.DoNotCache()
	}
	// Whether a base config is installed differs from machine to machine.
	if name := fsx.Rel(r.Root, path); !fsx.InNodeModules(name) {
		r.digests[name] = fsx.Digest(text)
	}

	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	dir := filepath.Dir(path)
	c.bases = append(c.bases, dir)
	if base := file.CompilerOptions.BaseURL; base != nil {
		c.baseURL = append(c.baseURL, c.resolve(dir, *base))
	}
	for pattern, targets := range file.CompilerOptions.Paths {
		c.paths[pattern] = append(c.paths[pattern], targets...)
	}
	for _, base := range npm.StringsIn(file.Extends) {
		r.readBase(c, path, base)
	}
}

// readBase reads every file that an "extends" could mean.
func (r *resolution) readBase(c *tsconfig, from, specifier string) {
	try := func(base string) {
		for _, suffix := range []string{"", ".json", "/tsconfig.json"} {
			r.readConfig(c, filepath.Clean(base+suffix))
		}
	}
	if npm.IsPath(specifier) {
		try(fsx.Abs(filepath.Dir(from), specifier))
		return
	}
	for dir := range ancestors(from) {
		try(filepath.Join(dir, "node_modules", specifier))
		home := filepath.Join(dir, "node_modules", npm.PackageName(specifier))
		m := r.manifestIn(home)
		for _, target := range npm.StringsIn([]any{m.Exports, m.Tsconfig}) {
			if !strings.HasSuffix(target, ".json") || filepath.Base(target) == "package.json" {
				continue
			}
			matches, _ := filepath.Glob(filepath.Join(globEscaper.Replace(home), target))
			for _, match := range matches {
				r.readConfig(c, match)
			}
		}
	}
}

func (c *tsconfig) resolve(dir, path string) string {
	return fsx.Abs(dir, strings.Replace(path, "${configDir}", c.dir, 1))
}

// candidates returns the paths, without extension, that a bare specifier may be
// mapped to.
func (c *tsconfig) candidates(specifier string) (paths []string) {
	for _, base := range c.baseURL {
		paths = append(paths, fsx.Abs(base, specifier))
	}
	for pattern, targets := range c.paths {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		rest, hasPrefix := strings.CutPrefix(specifier, prefix)
		star, hasSuffix := strings.CutSuffix(rest, suffix)
		if !hasPrefix || !hasSuffix || !wild && star != "" {
			continue
		}
		for _, target := range targets {
			for _, base := range slices.Concat(c.bases, c.baseURL) {
				paths = append(paths, c.resolve(base, strings.Replace(target, "*", star, 1)))
			}
		}
	}
	return paths
}
