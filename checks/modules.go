package checks

import (
	"cmp"
	"encoding/json"

	"github.com/caliber/caliber/bundler"
)

// modules is what the rules need of esbuild's metafile.
type modules struct {
	entry   string
	imports map[string]struct{ Imports []moduleImport }
	sizes   map[string]struct{ BytesInOutput int }
}

type moduleImport struct {
	Path, Kind, Original string
	External             bool // also true of an erased import of types
}

func readModules(metafile []byte) (modules, error) {
	var meta struct {
		Inputs  map[string]struct{ Imports []moduleImport }
		Outputs map[string]struct {
			EntryPoint string
			Inputs     map[string]struct{ BytesInOutput int }
		}
	}
	err := json.Unmarshal(metafile, &meta)
	output := meta.Outputs[bundler.CodeFile]
	return modules{output.EntryPoint, meta.Inputs, output.Inputs}, err
}

func (p *pass) graph() modules {
	m, err := p.modules()
	p.err = cmp.Or(p.err, err)
	return m
}

// firstToRun returns the module whose code runs first, taking a unit and all
// that it imports as one module.
func (m modules) firstToRun(unit string) string {
	seen := map[string]bool{}
	var visit func(name string) string
	visit = func(name string) string {
		seen[name] = true
		for _, imported := range m.imports[name].Imports {
			// When a require() runs, and whether, is up to the code around it.
			if name != unit && imported.Kind == "import-statement" && !imported.External && !seen[imported.Path] {
				if first := visit(imported.Path); first != "" {
					return first
				}
			}
		}
		if m.sizes[name].BytesInOutput == 0 {
			return ""
		}
		return name
	}
	return visit(m.entry)
}
