package replay

import (
	"cmp"
	"context"
	"slices"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
)

// Saves judges the starts from each final save and each old one, and the replays
// with extra saves.
func Saves(p *project.Project) *step.Of[step.None] {
	scripts, replayers := Scenarios(p), Replayers(p)
	s := step.Step{Name: "saves", Group: step.Engine, Needs: NeedsOfQuickJS(p, OldSaves(p).Step), Key: p.Node.Key(p.Core.DroppedFields)}
	for _, r := range replayers {
		s.Needs = append(s.Needs, r.results.Step)
	}
	return project.Define(p, s, func(ctx context.Context, job *step.Job) (step.None, error) {
		losses, err := lostFields(ctx, p, job)
		if err != nil {
			return step.None{}, err
		}
		for i, script := range AllScripts(p, job) {
			job.Report(diag.From(cmp.Or(judgeStart(ctx, p, job, replayers, i, script), losses[i]))...)
			if result := OnQuickJS(p).Value(job)[i]; result.ExtraSaves != nil {
				job.Report(diag.From(judgeExtraSaves(ctx, p, job, script, result))...)
			}
		}
		job.Summary("started from %s and %s; extra saves were tried", words.Count(len(scripts.Value(job)), "final save"), words.Count(len(OldSaves(p).Value(job)), "old one"))
		return step.None{}, nil
	})
}

func judgeStart(ctx context.Context, p *project.Project, job *step.Job, replayers []Replayer, i int, script scenario.Script) error {
	reference := replayers[0].results.Value(job)[i]
	start := func(r Replayer) *player.Result {
		result := r.results.Value(job)[i]
		return cmp.Or(result.Relaunch, &result)
	}
	// QuickJS first: of engines that fail alike, it is the one that ships.
	for _, r := range slices.Concat(replayers[1:], replayers[:1]) {
		if failure := start(r).Failure; failure != nil {
			return ExplainStart(core.Bundle(p).Value(job), failure)
		}
	}
	for _, other := range replayers[1:] {
		// If the scenario itself went otherwise, parity says so.
		if start(other).Recording.Hash == start(replayers[0]).Recording.Hash || script.Origin == "" && other.results.Value(job)[i].Recording.Hash != reference.Recording.Hash {
			continue
		}
		if script.Origin == "" {
			script = script.RelaunchFromEnd(reference.Recording.Save)
		}
		_, err := Disagreement(ctx, p, job, replayers[0], other, script, "starting from "+script.Origin)
		return err
	}
	return nil
}

func judgeExtraSaves(ctx context.Context, p *project.Project, job *step.Job, script scenario.Script, result player.Result) error {
	problem := diag.Diagnostic{Position: diag.Position{File: script.File}, Message: "saving changes what the wearer sees"}
	switch extra := result.ExtraSaves; {
	case extra.Failure != nil:
		problem = diag.From(Explain(core.Bundle(p).Value(job), extra.Failure))[0]
		problem.Notes = append(problem.Notes, "with more saves than the scenario makes")
	case extra.Seen == result.Seen:
		return nil
	default:
		engine, err := QuickJS(p, job)
		if err != nil {
			return err
		}
		if difference, _ := player.DivergeBySaving(ctx, engine, script); difference != nil { // it fails all the same
			problem.Message += ", first at " + script.When(difference.Frame)
			problem.Notes = append([]string{"as recorded ≠ with extra saves"}, difference.Details...)
		}
	}
	problem.Name, problem.Fix = "save", "an app may save on any frame, so save() must work on every one, change no state that shows, and play no haptic"
	return problem
}
