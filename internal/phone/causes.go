package phone

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/caliber/caliber/bundler"
	"github.com/caliber/caliber/checks"
	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/core/sourcemap"
	"github.com/caliber/caliber/internal/project"
)

// Needs returns the steps that a step must need to call Causes or SourceMap.
func Needs(p *project.Project) []*step.Step { return step.List(core.Bundle(p).Step, Build(p).Step) }

// Causes returns the likely reasons why the core does something else as Metro builds it.
func Causes(p *project.Project, job *step.Job, platform Platform) (causes []string) {
	watch, bundles := core.Bundle(p).Value(job), Build(p).Value(job)
	meta, _ := watch.Metafile() // the bundler has read it
	for _, d := range differences(meta, bundles.For[platform]) {
		causes = append(causes, fmt.Sprintf("in %s, %s", d.from, d))
	}
	if causes = append(causes[:min(len(causes), 3)], checks.PhoneSuspects(watch, p.Root)...); len(causes) > 0 {
		return causes
	}

	if len(bundles.Configs) > 0 {
		causes = append(causes, "the phone is built with "+strings.Join(bundles.Configs, " and ")+", and the watch is not")
	}
	if names := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Core.Define)), func(name string) bool {
		return name == "process.env.NODE_ENV" && p.Core.Define[name] == `"production"` || name == "__DEV__" && p.Core.Define[name] == "false"
	}); len(names) > 0 {
		causes = append(causes, "core.define sets "+strings.Join(names, ", ")+" for the watch alone")
	}
	if dropped := droppedFromPackages(meta); len(dropped) > 0 {
		causes = append(causes, fmt.Sprintf("the phone runs %s, which the watch's bundle drops as having no side effects", strings.Join(dropped[:min(len(dropped), 3)], ", ")))
	}
	return append(causes, "an enum, class or constant that is read before it is set, the name or text of a function, "+
		"or a test for a global such as process; compare "+platform.File()+" with "+bundler.CodeFile)
}

// otherResolutions warns of the imports that lead elsewhere on the phone, since a replay
// shows only what it runs of them.
func otherResolutions(watch *bundler.Bundle, bundles Bundles) (warnings []diag.Diagnostic) {
	meta, _ := watch.Metafile() // the bundler has read it
	seen := map[difference]bool{}
	for _, platform := range Platforms {
		for _, d := range differences(meta, bundles.For[platform]) {
			if !seen[d] && !d.isSibling() {
				seen[d] = true
				warnings = append(warnings, diag.Diagnostic{
					Severity: diag.Warning, Name: StepName, Position: diag.Position{File: d.from}, Message: d.String(),
					Fix: "import the file by its path, or give Metro and tsconfig.json the same aliases",
				})
			}
		}
	}
	return warnings
}

// A difference is an import that leads to two files.
type difference struct{ from, specifier, onWatch, onPhone string }

func (d difference) String() string {
	return fmt.Sprintf("%q is %s on the phone, and %s on the watch", d.specifier, d.onPhone, d.onWatch)
}

// isSibling reports whether it is one that the rule platform-sibling finds.
func (d difference) isSibling() bool {
	variant := path.Ext(strings.TrimSuffix(d.onPhone, path.Ext(d.onPhone)))
	return variant == ".native" || variant == ".ios" || variant == ".android"
}

func differences(m *bundler.Metafile, phone Bundle) (list []difference) {
	for _, pair := range phone.Imports[entryFile] {
		if pair[1] != m.EntryPoint {
			list = append(list, difference{"caliber.toml", "core.entry", m.EntryPoint, pair[1]})
		}
	}
	for _, from := range slices.Sorted(maps.Keys(m.Inputs)) {
		for _, imported := range m.Inputs[from].Imports {
			// One specifier may be both imported and required, and lead to two files.
			theirs := phone.Imports[from]
			at := slices.IndexFunc(theirs, func(pair [2]string) bool { return pair[0] == imported.Original && pair[1] != "" })
			if at < 0 || imported.External || slices.Contains(theirs, [2]string{imported.Original, imported.Path}) {
				continue
			} else if onPhone := theirs[at][1]; !strings.HasPrefix(imported.Path, bundler.EmptyModule+":") || !strings.HasSuffix(onPhone, "empty-module.js") {
				list = append(list, difference{from, imported.Original, imported.Path, onPhone})
			}
		}
	}
	return list
}

func droppedFromPackages(m *bundler.Metafile) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.Inputs)), func(file string) bool {
		_, isKept := m.Sizes[file]
		return isKept || !fsx.InNodeModules(file)
	})
}

// remapping lets one step at a time use Metro's cache.
var remapping sync.Mutex

// SourceMap builds again, with the map that Build spares itself. It returns nil if that fails.
func SourceMap(ctx context.Context, p *project.Project, job *step.Job, platform Platform) *sourcemap.Map {
	remapping.Lock()
	defer remapping.Unlock()
	built, err := runMetro(ctx, p, openCache(p), core.Bundle(p).Value(job), []Platform{platform}, true)
	if err != nil {
		return nil
	}
	sourceMap, err := sourcemap.Parse(built[0].Map)
	if err != nil {
		return nil
	}
	return sourceMap
}
