package bundler

import (
	"cmp"
	"encoding/json"
	"iter"
	"path"
	"path/filepath"
	"strings"

	"github.com/caliber/caliber/bundler/internal/npm"

	"github.com/caliber/caliber/internal/base/fsx"
)

const maxConfigSize = 8 << 20

// manifestIn returns the package.json in an absolute folder, or an empty one.
func (b *build) manifestIn(dir string) *npm.Manifest {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.manifests[dir] == nil {
		b.manifests[dir] = &npm.Manifest{}
		if data, err := b.tracker.ReadFile(filepath.Join(dir, "package.json"), maxConfigSize); err == nil {
			// esbuild reports a broken one.
			text := fsx.Text(data)
			_, _ = json.Unmarshal(text, b.manifests[dir]), json.Unmarshal(text, &b.manifests[dir].Fields)
		}
	}
	return b.manifests[dir]
}

// nearestManifest returns the package.json that governs an absolute path, or an empty one.
func (b *build) nearestManifest(file string) (dir string, m *npm.Manifest) {
	for dir = range ancestors(file) {
		if m = b.manifestIn(dir); m.Fields != nil {
			return dir, m
		}
	}
	return "", &npm.Manifest{}
}

// ancestors yields the folders above an absolute path, the nearest first.
func ancestors(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := filepath.Dir(name); dir != name && yield(dir); dir, name = filepath.Dir(dir), dir {
			continue
		}
	}
}

func isWithin(dir, name string) bool {
	return name == dir || strings.HasPrefix(name, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
}

// homeOf returns the folder of the package that holds an absolute path, or "".
// A package.json without a name only marks the kind of its folder's modules.
func (b *build) homeOf(name string) string {
	for dir := range ancestors(name) {
		if b.manifestIn(dir).Name != "" {
			return dir
		}
	}
	return ""
}

// A foreign tree is a package, or a part of one, that an import leads into.
type foreign struct {
	tree   string // a folder or a file, relative to the project
	reason string // completes: "specifier" …
}

// packageBehind says how an import leaves the importer's own package, if it
// does.
func (b *build) packageBehind(e edge) (foreign, bool) {
	if before, after, found := npm.CutAtPackage("/" + e.to); found {
		return foreign{path.Join(strings.TrimPrefix(before, "/"), "node_modules", npm.PackageName(after)), "leads into a package in node_modules"}, true
	}
	if e.from == "" || e.to == "" || e.specifier == "" || npm.IsPath(e.specifier) && !fsx.InNodeModules(e.specifier) {
		return foreign{}, false
	}

	from, to, name := fsx.Abs(b.Root, e.from), fsx.Abs(b.Root, e.to), npm.PackageName(e.specifier)
	home := b.homeOf(to)
	found := func(tree, reason string) (foreign, bool) {
		if tree == "" || isWithin(tree, b.Root) {
			tree = filepath.Dir(to) // never the whole repository
		}
		return foreign{fsx.Rel(b.Root, tree), reason}, true
	}
	const linked = "leads into a workspace package, linked into node_modules"
	if npm.IsPath(e.specifier) {
		return found(home, linked)
	}
	if name != "" && home == b.homeOf(from) && b.manifestIn(home).Name == name {
		return foreign{}, false // a package may import itself by name
	}
	for dir := range ancestors(from) {
		if name == "" {
			break
		}
		if target, err := filepath.EvalSymlinks(filepath.Join(dir, "node_modules", name)); err == nil && isWithin(target, to) {
			return found(target, linked)
		}
	}

	// What is left was mapped by a tsconfig or a package.json.
	own := home == b.homeOf(from) || home == b.homeOf(filepath.Join(b.Root, "caliber.toml"))
	if !own || home == "" && !isWithin(b.Root, to) {
		return found(home, "is an alias for another package")
	}
	if b.manifestIn(cmp.Or(home, b.Root)).DependsOn(name) {
		return foreign{e.to, "is a dependency in package.json, mapped to a local copy"}, true
	}
	return foreign{}, false
}
