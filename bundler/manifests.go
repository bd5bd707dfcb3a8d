package bundler

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/caliber/caliber/internal/fsx"
)

// Fields are some of a package.json's, by name. One that is absent is null.
type Fields map[string]json.RawMessage

// steeringFields returns, by the path of each package.json, the fields that
// chose the bundle's files. The rest of a manifest changes too often to record:
// a prebuild itself rewrites the app's.
func (b *build) steeringFields(g graph) map[string]Fields {
	all := map[string]Fields{}
	note := func(dir string, names ...string) (exists bool) {
		fields := b.manifestIn(dir).fields
		if fields == nil {
			return false
		}
		file := fsx.Rel(b.Root, filepath.Join(dir, "package.json"))
		if all[file] == nil {
			all[file] = Fields{}
		}
		for _, name := range names {
			all[file][name] = fields[name]
		}
		return true
	}
	for _, e := range g.edges {
		if e.from == "" || e.to == "" || isPath(e.specifier) && filepath.Dir(filepath.Join(filepath.Dir(e.from), e.specifier)) == filepath.Dir(e.to) {
			continue // a file won, and no manifest had a say
		}
		for dir := range ancestors(fsx.Abs(b.Root, e.to)) {
			if !isWithin(dir, b.Root) {
				note(dir, "main", "module", "exports")
			} else if name := packageName(e.specifier); name != "" && name == b.manifestIn(dir).Name {
				note(dir, "exports")
			}
		}
		for dir := range ancestors(fsx.Abs(b.Root, e.from)) {
			if !strings.HasPrefix(e.specifier, "#") || note(dir, "imports") {
				break
			}
		}
	}
	return all
}
