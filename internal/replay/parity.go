package replay

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/golden"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
)

// Parity compares each engine's replay with the golden. It publishes a
// player.Mismatch for each scenario that differs.
func Parity(p *project.Project) *step.Of[step.None] {
	scripts, replayers := Scenarios(p), Replayers(p)
	var goldens []string
	s := step.Step{
		Name: "parity", Group: step.Engine, Needs: step.List(scripts.Step, core.API(p).Step),
		Key: func(context.Context) (_ any, err error) {
			goldens, err = GoldenFiles(p)
			return []any{goldens, p.Core.API, p.Core.Entry}, err
		},
	}
	var names []string
	for _, r := range replayers {
		s.Needs, names = append(s.Needs, r.results.Step), append(names, r.name)
	}
	return project.Define(p, s, func(ctx context.Context, job *step.Job) (step.None, error) {
		mismatches := []player.Mismatch{}
		passed := 0
		for i, script := range scripts.Value(job) {
			goldens = slices.DeleteFunc(goldens, func(name string) bool { return name == golden.PathFor(script.File) })
			mismatch, err := compare(ctx, p, job, replayers, i, script)
			if mismatch != nil {
				mismatches = append(mismatches, *mismatch)
			}
			if job.Report(diag.From(err)...); err == nil {
				passed++
			}
		}
		for _, orphan := range goldens {
			job.Report(diag.Diagnostic{
				Name: "golden", Position: diag.Position{File: orphan},
				Message: "this golden has no scenario", Fix: "restore the scenario, or delete the golden",
			})
		}
		warnOfUnmadeCalls(p, job)
		job.Summary("%s match %d of %s", words.List(names), passed, words.Count(len(scripts.Value(job)), "golden"))
		return step.None{}, job.Publish(mismatches)
	})
}

// warnOfUnmadeCalls names the calls of which a pass says nothing.
func warnOfUnmadeCalls(p *project.Project, job *step.Job) {
	found := core.API(p).Value(job)
	if found == nil {
		return
	}
	made := map[string]bool{}
	for _, script := range Scenarios(p).Value(job) {
		for _, input := range script.Tries {
			made[input.Call] = true
		}
	}
	var unmade []string
	for _, call := range found.Calls {
		if !made[call.Name] {
			unmade = append(unmade, call.Name+"()")
		}
	}
	const most = 10
	if len(unmade) > most {
		unmade = append(unmade[:most], fmt.Sprint(len(unmade)-most, " more"))
	}
	if unmade != nil {
		job.Report(diag.Diagnostic{
			Severity: diag.Warning, Name: "unproven-call", Position: diag.Position{File: cmp.Or(p.Core.API, p.Core.Entry)},
			Message: "no scenario calls " + words.List(unmade) + ", so the engines were not compared there",
			Fix:     "add an [[input]] for each; watch:explore also tries them, with random arguments",
		})
	}
}

// compare judges one scenario. A disagreement between engines comes first,
// since no golden could settle it.
func compare(ctx context.Context, p *project.Project, job *step.Job, replayers []Replayer, i int, script scenario.Script) (*player.Mismatch, error) {
	stored, err := ReadGolden(p, job, script)
	reference := replayers[0].results.Value(job)[i].Recording
	for _, other := range replayers[1:] {
		recording := other.results.Value(job)[i].Recording
		if reflect.DeepEqual(reference, recording) {
			continue
		}
		side := "neither"
		if golden.Matches(stored, reference) {
			side = replayers[0].name
		} else if golden.Matches(stored, recording) {
			side = other.name
		}
		return Disagreement(ctx, p, job, replayers[0], other, script, side+" matches the golden")
	}

	if err != nil || golden.Matches(stored, reference) {
		return nil, err
	}

	name := golden.PathFor(script.File)
	problem := diag.Diagnostic{Name: "golden", Position: diag.Position{File: script.File}}
	recorded, err := golden.Decode(name, stored)
	if err != nil {
		return nil, err
	}
	change := finder(ctx, p, job).Explain(ctx, script, recorded, reference)
	if change == nil {
		problem.File, problem.Message = name, "this golden holds the right run, but not the bytes that Caliber wrote"
		problem.Fix = "run watch:golden, and keep formatters away from *" + golden.Suffix
		return nil, problem
	}
	problem.Message = "the engines agree, but have moved from the golden " + change.When
	problem.Notes = append([]string{"golden ≠ now"}, change.Notes...)
	problem.Fix = "see the frames in " + project.WorkDir + "/report.html; if you meant this change, run watch:golden, and then watch:all"
	return &change.Mismatch, problem
}
