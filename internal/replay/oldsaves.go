package replay

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/git"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/golden"
	"github.com/caliber/caliber/internal/replay/scenario"
	"github.com/caliber/caliber/internal/replay/shape"
)

// OldSaves returns a script for each save of an earlier version. It starts when the
// last of the scenarios beside it ends, and makes the presses and calls of them all.
func OldSaves(p *project.Project) *step.Of[[]scenario.Script] {
	scripts := Scenarios(p)
	s := step.Step{Name: "old-saves", Group: step.Engine, Needs: step.List(scripts.Step)}
	return project.Define(p, s, func(_ context.Context, job *step.Job) (starts []scenario.Script, _ error) {
		latest := map[string]scenario.Script{}
		tries := map[string][]scenario.Input{}
		for _, script := range scripts.Value(job) {
			if dir := savesDir(script.File); len(tries[dir]) < 500 {
				tries[dir] = append(tries[dir], script.Tries...)
			}
			if dir := savesDir(script.File); script.End >= latest[dir].End {
				latest[dir] = script
			}
		}
		for _, dir := range slices.Sorted(maps.Keys(latest)) {
			kept, err := readSaves(p, job, dir)
			if err != nil {
				return nil, err
			}
			for _, name := range slices.Sorted(maps.Keys(kept)) {
				after := latest[dir]
				after.Tries = tries[dir]
				start := after.Relaunch("the save "+name, kept[name])
				start.File = name
				starts = append(starts, start)
			}
		}
		job.Summary("%s", words.Count(len(starts), "save"))
		return starts, nil
	})
}

// AllScripts returns the scenarios, and then the starts from old saves.
func AllScripts(p *project.Project, job *step.Job) []scenario.Script {
	return slices.Concat(Scenarios(p).Value(job), OldSaves(p).Value(job))
}

// readSaves returns the saves in a folder, by their paths in the project.
func readSaves(p *project.Project, job *step.Job, dir string) (map[string]string, error) {
	files, err := p.ReadTree(job, dir, isSave)
	kept, errs := map[string]string{}, []error{err}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		name := path.Join(dir, file)
		kept[name], err = decodeSave(name, files[file])
		errs = append(errs, err)
	}
	return kept, errors.Join(errs...)
}

// keepSaves keeps the save of a golden that is about to be replaced, if the new one
// has another shape. In a repository that is the committed golden's save, since
// no wearer can have one that was never committed. A merge has one on each side.
func keepSaves(ctx context.Context, p *project.Project, job *step.Job, script scenario.Script, replaced []byte, next string) error {
	name := golden.PathFor(script.File)
	if old, err := golden.Decode(name, replaced); err == nil && shape.Same(old.Save, next) {
		return nil
	}
	goldens := [][]byte{replaced}
	if file := fsx.Real(p.Path(name)); fsx.Repository(filepath.Dir(file)) != "" {
		ours, oursErr := git.Show(ctx, file, "HEAD")
		theirs, theirsErr := git.Show(ctx, file, ":3")
		if err := cmp.Or(oursErr, theirsErr); err != nil {
			return err
		}
		goldens = [][]byte{ours, theirs}
		if ours, theirs, conflict := git.Sides(ours); conflict >= 0 {
			goldens = [][]byte{ours, theirs}
		}
	}
	for _, text := range goldens {
		if old, err := golden.Decode(name, text); err == nil && !shape.Same(old.Save, next) {
			if err := keepSave(p, job, script, old.Save); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepSave adds a save to those beside a scenario, unless one of them stands for it.
func keepSave(p *project.Project, job *step.Job, script scenario.Script, old string) error {
	kept, err := readSaves(p, job, savesDir(script.File))
	if err != nil {
		return err
	}
	for _, save := range kept {
		if shape.StandsFor(save, old) {
			return nil
		}
	}
	file, data := encodeSave(script.File, old)
	job.Did("kept the old save as %s, since its shape has changed", file)
	return fsx.WriteFile(p.Path(file), data)
}
