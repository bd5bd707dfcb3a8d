package replay

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/scenario"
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

// ReadOldSave returns the save that one of OldSaves starts from.
func ReadOldSave(p *project.Project, job *step.Job, start scenario.Script) (string, error) {
	data, err := job.ReadFile(p.Path(start.File), maxSaveSize)
	if err != nil {
		return "", err
	}
	return decodeSave(start.File, data)
}
