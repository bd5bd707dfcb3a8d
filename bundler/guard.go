package bundler

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/caliber/caliber/bundler/internal/npm"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
)

const maxViolations = 20

// guard walks the graph from the entry, and refuses each import that leads to a
// package, to a denied file, or to nothing that was bundled. It walks breadth
// first, so each chain that it shows is a shortest one.
func (b *build) guard(g graph) error {
	imports := map[string][]edge{}
	trees := map[string]string{} // why each foreign tree is one
	for _, e := range g.edges {
		imports[e.from] = append(imports[e.from], e)
		if f, ok := b.packageBehind(e); ok && trees[f.tree] == "" {
			trees[f.tree] = f.reason
		}
	}

	var found []diag.Diagnostic
	via := map[string]edge{}
	walk := func(queue ...edge) {
		for ; len(queue) > 0; queue = queue[1:] {
			e := queue[0]
			if violation, refused := b.judge(e, trees); refused {
				violation.Notes = append(chain(e, via), violation.Notes...)
				found = append(found, violation)
			} else if _, seen := via[e.to]; !seen && e.to != "" {
				via[e.to] = e
				queue = append(queue, imports[e.to]...)
			}
		}
	}
	walk(imports[""]...)
	// No edge leads to a file that a glob import brings in.
	for _, file := range slices.Sorted(maps.Keys(b.loaded)) {
		if _, seen := via[file]; !seen && len(found) == 0 {
			if f, ok := b.packageBehind(edge{to: file}); ok {
				trees[f.tree] = f.reason
			}
			walk(edge{to: file})
		}
	}
	return diag.Join(found[:min(len(found), maxViolations)])
}

func (b *build) judge(e edge, trees map[string]string) (d diag.Diagnostic, refused bool) {
	d = diag.Diagnostic{Name: "import-guard", Position: e.at}
	if d.File == "" {
		d.File = cmp.Or(e.from, e.to)
	}
	name := cmp.Or(e.specifier, e.to)
	const keepOut = "keep it out of the core; if you need only its types, use `import type`"

	tree := e.to
	for trees[tree] == "" && tree != "." && tree != "/" {
		tree = path.Dir(tree)
	}
	switch {
	case e.to == "" && e.from == "":
		return d, false // esbuild explains a missing entry
	case e.to == "" && e.isRequire && fsx.MatchAny(b.AllowRequire, e.from):
		return d, false
	case e.to == "":
		d.Message = fmt.Sprintf("%q is not one of the project's files, and a watch cannot load it at run time", name)
		if npm.PackageName(name) != "" && !strings.Contains(name, ":") {
			d.Notes = []string{"no installed package or alias has that name"}
		}
		if d.Fix = keepOut; e.isRequire && fsx.InNodeModules(e.from) {
			d.Fix = allowRequireFix(e.from)
		} else if home := b.homeOf(fsx.Abs(b.Root, e.from)); len(b.Allow) > 0 && home != "" && b.manifestIn(home).DependsOn(npm.PackageName(name)) {
			d.Fix = "package.json lists it, so install your packages; or " + keepOut
		}
	case b.denies(e.to) || b.denies(b.asWritten(e)):
		d.Message = fmt.Sprintf("%s is denied by core.deny", e.to)
		d.Fix = keepOut
	case trees[tree] != "" && !b.allows(e.to):
		glob := globEscaper.Replace(tree)
		if before, name, found := npm.CutAtPackage(glob); found && fsx.InNodeModules(before) {
			glob = "**/node_modules/" + name // pnpm's own path holds the version
		}
		if tree != e.to {
			glob += "/**"
		}
		d.Message = fmt.Sprintf("%q %s", name, trees[tree])
		d.Notes = []string{"it resolves to " + e.to}
		d.Fix = fmt.Sprintf("%s. If it belongs on the watch, add to [core] in caliber.toml: allow = [%q]", keepOut, glob)
		if inPnPArchive(e.to) {
			d.Fix = keepOut + ". Caliber cannot read Yarn's Plug'n'Play archives, so if it belongs on the watch, first " + pnpArchiveFix
		}
	default:
		return d, false
	}
	return d, true
}

// asWritten returns the path of an imported file through the links that the
// import names, so that a denied folder covers a link inside it.
func (b *build) asWritten(e edge) string {
	if len(b.Deny) > 0 && e.from != "" && npm.IsPath(e.specifier) && !b.namesFile(e) {
		written := path.Join(path.Dir(e.from), e.specifier)
		for _, dir := range []string{written, path.Dir(written)} {
			if name := path.Join(dir, path.Base(e.to)); fsx.Real(fsx.Abs(b.Root, name)) == fsx.Abs(b.Root, e.to) {
				return name
			}
		}
	}
	return e.to
}

func allowRequireFix(file string) string {
	return fmt.Sprintf("on a watch this require throws. If the package copes, add to [core] in caliber.toml: allow_require = [%q]", globEscaper.Replace(file))
}

var globEscaper = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "?", `\?`)

// chain returns the imports from the entry down to last, a line each.
func chain(last edge, via map[string]edge) []string {
	var lines []string
	for e := last; e.from != ""; e = via[e.from] {
		at := diag.Position{File: e.from, Line: e.at.Line}
		lines = append(lines, fmt.Sprintf("%s imports %q", at, e.specifier))
	}
	slices.Reverse(lines)
	return lines
}
