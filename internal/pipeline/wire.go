package pipeline

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/emit"
	"github.com/caliber/caliber/internal/host"
	"github.com/caliber/caliber/internal/step"
	"github.com/caliber/caliber/internal/suggest"
	"github.com/caliber/caliber/internal/tomlfile"
	"github.com/caliber/caliber/plugins"
	"github.com/caliber/caliber/targets"
	"github.com/caliber/caliber/targets/builtin"
	quickjs "github.com/caliber/caliber/vendor-quickjs"
)

// WatchWire emits the SDK, the host and each target's wiring. With check, it
// fails on drift and writes nothing.
func WatchWire(check bool) Target {
	return func(ctx context.Context, o Options) int {
		return run(ctx, o, "watch:wire", withCore(func(p *Project) []*step.Step {
			p.writer.Check = check
			return p.wire()
		}))
	}
}

func (p *Project) wire() []*step.Step {
	steps := needs(p.host().Step, p.wiring().Step)
	for _, name := range p.targetNames() {
		if p.Targets[name].Templates != "" {
			steps = append(steps, p.ownTarget(name).Step)
		}
	}
	return steps
}

func (p *Project) targetNames() []string { return slices.Sorted(maps.Keys(p.Targets)) }

// wiring emits the built-in targets and the Expo plugin, and clears the folders
// of targets that are gone.
func (p *Project) wiring() *step.Of[none] {
	var gone []emit.Folder
	s := step.Step{Name: "wiring", Group: step.Integration, Needs: needs(p.bundle().Step), Key: func(context.Context) (any, error) {
		gone = p.formerTargets()
		return []any{p.Digest, gone}, nil
	}}
	return define(p, s, func(ctx context.Context, job *step.Job) (none, error) {
		sprites, err := p.sprites(job)
		if err != nil {
			return none{}, err
		}
		var folders []emit.Folder
		var dirs []string
		prebuild := map[string]any{}
		for _, name := range p.targetNames() {
			if p.Targets[name].Templates != "" {
				continue
			}
			target, err := p.builtinTarget(name)
			if err != nil {
				return none{}, err
			}
			project := p.targetProject(name, sprites)
			files, err := target.Files(project)
			if err != nil {
				return none{}, err
			}
			folders, dirs = append(folders, emit.Folder{Dir: targets.Dir(name), Files: files}), append(dirs, targets.Dir(name))
			prebuild[name] = target.Prebuild(project)
		}
		inputs := p.wiringInputs(job)
		if len(prebuild) > 0 {
			inputs.Sprites, inputs.Engine = plugins.SpritesIn(p.Screen.Sprites, sprites), quickjs.Digests()
		}
		plugin, err := plugins.Expo(prebuild, inputs)
		if err != nil {
			return none{}, err
		}
		job.Summary("%s", strings.Join(append(dirs, plugin.Dir), ", "))
		return none{}, p.emit(ctx, job, slices.Concat(folders, gone, []emit.Folder{plugin})...)
	})
}

// wiringInputs records what can go stale besides the sources' text, which the
// host records.
func (p *Project) wiringInputs(job *step.Job) plugins.Inputs {
	inputs := plugins.Inputs{Config: p.Digest}
	inputs.RecordModules(slices.Collect(maps.Keys(p.bundle().Value().Sources)), func(folder string, imports []string) (names []string) {
		var stems []string
		for _, name := range imports {
			stems = append(stems, step.Stem(name))
		}
		job.TrackNames(p.Path(folder), stems)
		entries, _ := os.ReadDir(p.Path(folder)) // the bundler has just read it
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	})
	return inputs
}

func (p *Project) builtinTarget(name string) (targets.Target, error) {
	all := builtin.All()
	if target, ok := all[name]; ok {
		return target, nil
	}
	return nil, diag.Diagnostic{
		Severity: diag.Fatal, Name: "config", Position: p.File.At(tomlfile.Key{"targets", name}),
		Message: "there is no built-in target " + name,
		Notes:   []string{"a target of your own needs the key templates, which target:new writes"},
		Fix:     suggest.Nearest(name, slices.Sorted(maps.Keys(all))),
	}
}

// targetProject returns what the named target is made from.
func (p *Project) targetProject(name string, sprites []targets.Sprite) targets.Project {
	t := p.Targets[name]
	return targets.Project{
		Target: name, App: targets.App{Name: t.Name, ID: t.ID, Version: t.Version, Build: t.Build},
		Width: p.Screen.Width, Height: p.Screen.Height, Sprites: sprites, Vars: t.Vars,
	}
}

// sprites returns none in a project with no target, whose images are its own affair.
func (p *Project) sprites(job *step.Job) ([]targets.Sprite, error) {
	if len(p.Targets) == 0 {
		return nil, nil
	}
	images, err := p.readTree(job, p.Screen.Sprites, targets.IsSprite)
	if err != nil {
		return nil, err
	}
	return targets.ParseSprites(p.Screen.Sprites, images)
}

// formerTargets returns the folders that Caliber emitted for targets that are no
// longer configured, as folders that should hold nothing.
func (p *Project) formerTargets() (gone []emit.Folder) {
	entries, _ := os.ReadDir(p.Path(targets.Dir(""))) // the first run finds no folder
	for _, entry := range entries {
		dir := targets.Dir(entry.Name())
		if _, configured := p.Targets[entry.Name()]; configured || slices.Contains([]string{sdkDir, host.Dir, plugins.Dir}, dir) {
			continue
		}
		// Through a link, or under another case on macOS, it could be a folder in use.
		if _, alias := p.Targets[strings.ToLower(entry.Name())]; alias || !entry.IsDir() {
			continue
		}
		if _, err := os.Stat(p.Path(path.Join(dir, emit.LedgerName))); err == nil {
			gone = append(gone, emit.Folder{Dir: dir})
		}
	}
	return gone
}
