package replay

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/git"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/golden"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
	"github.com/caliber/caliber/internal/replay/shape"
)

// A keeper keeps the saves of the goldens that one run replaces.
type keeper struct {
	*project.Project
	job  *step.Job
	node *player.Session
	// ofGoneScenarios are the committed goldens of the scenarios that no longer exist.
	ofGoneScenarios func() [][]byte
}

// newKeeper plays on that engine, which is Node. Close the keeper's node afterwards.
func newKeeper(ctx context.Context, p *project.Project, job *step.Job, engine player.Engine) keeper {
	engine.SeeScenes = len(p.Targets) > 0
	return keeper{p, job, engine.Open(ctx), sync.OnceValue(func() (goldens [][]byte) {
		for _, name := range git.Deleted(ctx, p.Root) {
			if fsx.MatchAny(p.Core.Scenarios, name) {
				text, _ := git.ShowIn(ctx, p.Root, golden.PathFor(name), "HEAD")
				goldens = append(goldens, text)
			}
		}
		return goldens
	})}
}

// keep keeps the save of a golden that is about to be replaced, if the next one has another
// shape, or the core can no longer start from it. It adds none that a kept one stands for.
func (k keeper) keep(ctx context.Context, script scenario.Script, replaced []byte, next string) error {
	goldens, err := k.committed(ctx, script, replaced)
	if err != nil {
		return err
	}
	starts := func(save string) bool { return k.startsWell(script, save) }
	for _, text := range goldens {
		old, err := golden.Decode(script.File, text)
		if err != nil || old.Save == next {
			continue
		}
		reason, isBroken := "its shape has changed", !starts(old.Save) && starts(next)
		if shape.Same(old.Save, next) {
			if reason = "the core no longer starts well from it"; !isBroken {
				continue
			}
		}
		kept, err := readSaves(k.Project, k.job, savesDir(script.File))
		if err != nil {
			return err
		}
		standsForIt := func(save string) bool { return shape.StandsFor(save, old.Save) && (!isBroken || !starts(save)) }
		if slices.ContainsFunc(slices.Collect(maps.Values(kept)), standsForIt) {
			continue
		}
		file, data := encodeSave(script.File, old.Save)
		k.job.Did("kept the old save as %s, since %s", file, reason)
		if err := fsx.WriteFile(k.Path(file), data); err != nil {
			return err
		}
	}
	return nil
}

// startsWell reports whether the core plays on from a save, and names only sprites that exist.
func (k keeper) startsWell(script scenario.Script, save string) bool {
	result, err := k.node.Record(script.Relaunch("an old save", save))
	for image := range result.Scenes.Images {
		if !fsx.Exists(k.Path(path.Join(k.Screen.Sprites, image+".png"))) {
			return false
		}
	}
	return err == nil && result.Failure == nil
}

// committed returns the goldens that a scenario's new one replaces. In a repository they are those
// of the last commit, since no wearer can have a save that was never committed. A merge has one
// on each side, and a new scenario may be any that is gone, under another name.
func (k keeper) committed(ctx context.Context, script scenario.Script, replaced []byte) ([][]byte, error) {
	file := fsx.Real(k.Path(golden.PathFor(script.File)))
	if fsx.Repository(filepath.Dir(file)) == "" {
		return [][]byte{replaced}, nil
	}
	ours, oursErr := git.Show(ctx, file, "HEAD")
	theirs, theirsErr := git.Show(ctx, file, ":3")
	if ours, theirs, conflict := git.Sides(ours); conflict >= 0 {
		return [][]byte{ours, theirs}, nil
	}
	goldens := [][]byte{ours, theirs}
	if ours == nil {
		goldens = append(goldens, k.ofGoneScenarios()...)
	}
	return goldens, cmp.Or(oursErr, theirsErr)
}
