package replay

import (
	"context"
	"runtime"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
)

// withoutExtraSaves plays again on QuickJS each scenario whose result differs from Node's. An
// equal result shows at once that the engines agree, and that the extra saves changed nothing.
// For any other, only a replay without those saves can tell which of the two is false.
func withoutExtraSaves(p *project.Project) *step.Of[map[int]player.Result] {
	s := step.Step{
		Name: "extra-saves", Group: step.Engine, Key: OnQuickJS(p).Key,
		Needs: NeedsOfQuickJS(p, OnNode(p).Step, OnQuickJS(p).Step),
	}
	return project.Define(p, s, func(ctx context.Context, job *step.Job) (map[int]player.Result, error) {
		results := OnQuickJS(p).Value(job)
		var unclear []scenario.Script
		var places []int
		for i, script := range Scenarios(p).Value(job) {
			if results[i].ExtraSaves == nil && results[i].Recording.Hash != OnNode(p).Value(job)[i].Recording.Hash {
				unclear, places = append(unclear, script), append(places, i)
			}
		}
		if unclear == nil {
			job.Summary("QuickJS saved all through each scenario")
			return nil, nil
		}
		job.Summary("QuickJS played %s again, without them", words.Count(len(unclear), "scenario"))
		engine, err := QuickJS(p, job)
		if err != nil {
			return nil, err
		}
		engine.Relaunches = true
		plain, err := engine.RecordAll(ctx, unclear, runtime.GOMAXPROCS(0), func(done, of int) { job.Progress("%d of %d", done, of) })
		amended := map[int]player.Result{}
		for n, i := range places {
			plain[n].ExtraSaves = &player.Result{Seen: results[i].Seen}
			amended[i] = plain[n]
		}
		return amended, Explain(core.Bundle(p).Value(job), err)
	})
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
