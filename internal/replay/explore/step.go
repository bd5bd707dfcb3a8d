package explore

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/phone"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
)

// Views are those that draw a project's scenes.
type Views struct {
	Needs []*step.Step // the steps that Judge reads
	Judge func(*step.Job) SceneJudge
}

// Step searches, and keeps what it finds as a scenario. A project with no target has no views.
func Step(p *project.Project, search Search, views *Views) *step.Of[step.None] {
	s := step.Step{Name: "explore", Group: step.Engine, Always: true, Needs: replay.NeedsOfQuickJS(p, replay.OldSaves(p).Step)}
	if phone.StateOf(p) == phone.Ready {
		s.Needs = append(s.Needs, phone.Build(p).Step)
	}
	if views != nil {
		s.Needs = append(s.Needs, views.Needs...)
	}
	return project.Define(p, s, func(ctx context.Context, job *step.Job) (step.None, error) {
		var engines []player.Engine
		replayers := slices.DeleteFunc(replay.Replayers(p), func(r replay.Replayer) bool { return r.Repeats(p, job) })
		// QuickJS first: of engines that fail alike, it says best where and why.
		replayers[0], replayers[1] = replayers[1], replayers[0]
		for _, r := range replayers {
			engine, err := r.Open(ctx, job)
			if err != nil {
				return step.None{}, err
			}
			engines = append(engines, engine)
		}
		if views != nil {
			search.Scenes, engines[0].SeeScenes = views.Judge(job), true
		}
		known, err := beginnings(p, job)
		if err != nil {
			return step.None{}, err
		}

		outcome, err := search.Run(ctx, engines, core.API(p).Value(job), known, job.Progress)
		job.Summary("%s, %s, on %s, from seed %d", words.Count(outcome.Runs, "run"), words.Count(outcome.Frames, "frame"), words.Count(len(engines), "engine"), search.Seed)
		if err != nil || outcome.Found == nil {
			return step.None{}, err
		}
		name, err := keep(p, outcome.Found)
		if err != nil {
			return step.None{}, err
		}
		job.Did("wrote %s", name)
		d := diag.From(show(ctx, p, job, replayers, engines, search.Scenes, outcome.Found.Script(name)))[0]
		d.Fix = fmt.Sprintf("watch:parity now replays this from %s; fix the core, then run watch:golden to keep it as a test", name)
		if !fsx.MatchAny(p.Core.Scenarios, name) {
			d.Fix = fmt.Sprintf("add %s to core.scenarios, and watch:parity replays this", name)
		}
		return step.None{}, d
	})
}

// beginnings returns the project's scenarios, and one that only starts from each old save.
func beginnings(p *project.Project, job *step.Job) (known []*scenario.Scenario, _ error) {
	// A run that is found is written to this folder.
	fromDir := func(file string) string { return fsx.Rel(p.Path(scenarioDir(p)), p.Path(file)) }
	for _, script := range replay.Scenarios(p).Value(job) {
		parsed, err := replay.ReadScenario(p, job, script.File)
		if err != nil {
			return nil, err
		}
		if parsed.Saved != "" {
			parsed.Saved = fromDir(path.Join(path.Dir(script.File), parsed.Saved))
		}
		known = append(known, parsed)
	}
	for _, start := range replay.OldSaves(p).Value(job) {
		save, err := replay.ReadOldSave(p, job, start)
		if err != nil {
			return nil, err
		}
		known = append(known, &scenario.Scenario{
			Timezone: start.Zone, Start: scenario.At(time.UnixMilli(start.Start)), Duration: scenario.DefaultStep, Step: scenario.DefaultStep,
			Saved: fromDir(start.File), Save: &save,
		})
	}
	return known, nil
}

func scenarioDir(p *project.Project) string {
	dir := "scenarios"
	if len(p.Core.Scenarios) > 0 {
		dir, _ = doublestar.SplitPattern(p.Core.Scenarios[0])
	}
	return dir
}

// keep saves a run beside the project's scenarios, named by its content.
func keep(p *project.Project, run *scenario.Scenario) (string, error) {
	text := append([]byte("# Found by watch:explore.\n"), run.TOML()...)
	name := path.Join(scenarioDir(p), "explore-"+fsx.Digest(text)[:8]+".toml")
	return name, fsx.WriteFile(p.Path(name), text)
}

// show plays a found run once more, and returns its fault as parity words it.
func show(ctx context.Context, p *project.Project, job *step.Job, replayers []replay.Replayer, engines []player.Engine, judge SceneJudge, script scenario.Script) error {
	for i, engine := range engines {
		result, err := engine.Record(ctx, script)
		if err != nil {
			return replayers[i].Explain(ctx, p, job, err)
		} else if err := judge.of(script, result); err != nil {
			return err
		}
	}
	var mismatch *player.Mismatch
	var err error
	for _, other := range replayers[1:] {
		if mismatch, err = replay.Disagreement(ctx, p, job, other, replayers[0], script); mismatch != nil {
			return errors.Join(err, job.Publish([]player.Mismatch{*mismatch}))
		}
	}
	return err
}
