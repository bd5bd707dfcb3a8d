package plugins

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/targets"
)

// Inputs is what the wiring was made from. The plugin compares it with the
// project, and stops a prebuild that would ship something older.
type Inputs struct {
	Config       string              `json:"config"` // the digest of caliber.toml
	Sprites      *Sprites            `json:"sprites,omitempty"`
	Engine       map[string]string   `json:"engine,omitempty"` // the pinned digests, by path
	ModuleEnding string              `json:"moduleEnding"`
	Modules      map[string]*Modules `json:"modules"` // by folder
}

// Sprites are the images that the apps hold copies of.
type Sprites struct {
	Folder  string            `json:"folder"`
	Digests map[string]string `json:"digests"` // by the name that a scene uses
}

// Modules are the names in one folder by which the core's sources can be
// imported, and the files that answer to those names.
type Modules struct {
	Imports []string `json:"imports"`
	Files   []string `json:"files"`
}

// moduleEnding matches the files that can take an import over. Plain JavaScript
// is left out: it loses to TypeScript, and may be one machine's build output.
var moduleEnding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.(native|ios|android)\.([cm]?[jt]sx?|json)$|\.tsx?$`)
})

// SpritesIn records the sprites that were read from a folder.
func SpritesIn(folder string, sprites []targets.Sprite) *Sprites {
	digests := map[string]string{}
	for _, sprite := range sprites {
		digests[sprite.Name] = fsx.Digest(sprite.PNG)
	}
	return &Sprites{folder, digests}
}

// RecordModules records the files that stand beside the core's sources. list
// returns a folder's entries, among them all that could answer to the imports.
func (in *Inputs) RecordModules(sources []string, list func(folder string, imports []string) []string) {
	in.ModuleEnding, in.Modules = moduleEnding().String(), map[string]*Modules{}
	note := func(name string) {
		folder := path.Dir(name)
		if in.Modules[folder] == nil {
			in.Modules[folder] = &Modules{Files: []string{}}
		}
		in.Modules[folder].Imports = append(in.Modules[folder].Imports, norm.NFC.String(path.Base(name)))
	}
	for _, source := range sources {
		name := strings.TrimSuffix(source, path.Ext(source))
		note(name)
		if folder, ok := strings.CutSuffix(name, "/index"); ok {
			note(folder)
		}
	}
	for folder, m := range in.Modules {
		slices.Sort(m.Imports)
		for _, entry := range list(folder, m.Imports) {
			entry = norm.NFC.String(entry)
			name := moduleEnding().ReplaceAllString(entry, "")
			if _, imported := slices.BinarySearch(m.Imports, name); imported && name != entry {
				m.Files = append(m.Files, entry)
			}
		}
		slices.Sort(m.Files)
	}
}
