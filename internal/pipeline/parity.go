package pipeline

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/golden"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/scenario"
	"github.com/caliber/caliber/internal/step"
)

// parity compares each engine's replay with the golden. It publishes a
// replay.Mismatch for each scenario that differs.
func (p *Project) parity() *step.Of[none] {
	scripts, players := p.scenarios(), p.players()
	var goldens []string
	s := step.Step{
		Name: "parity", Group: step.Engine, Needs: needs(scripts.Step),
		Key: func(context.Context) (_ any, err error) {
			goldens, err = p.goldenFiles()
			return goldens, err
		},
	}
	var names []string
	for _, player := range players {
		s.Needs, names = append(s.Needs, player.results.Step), append(names, player.name)
	}
	return define(p, s, func(ctx context.Context, job *step.Job) (none, error) {
		mismatches := []replay.Mismatch{}
		passed := 0
		for i, script := range scripts.Value() {
			goldens = slices.DeleteFunc(goldens, func(name string) bool { return name == golden.PathFor(script.File) })
			mismatch, err := p.compare(ctx, job, players, i, script)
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
		job.Summary("%s match %d of %s", enumerate(names), passed, count(len(scripts.Value()), "golden"))
		return none{}, job.Publish(mismatches)
	})
}

// goldenFiles returns the goldens that stand where scenarios are looked for.
func (p *Project) goldenFiles() ([]string, error) {
	var globs []string
	for _, glob := range p.Core.Scenarios {
		globs = append(globs, glob, golden.PathFor(glob))
	}
	names, err := fsx.Glob(p.Root, globs...)
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, golden.Suffix) }), err
}

// compare judges one scenario. A disagreement between engines comes first,
// since no golden could settle it.
func (p *Project) compare(ctx context.Context, job *step.Job, players []player, i int, script scenario.Script) (*replay.Mismatch, error) {
	stored, err := p.readGolden(job, script)
	reference := players[0].results.Value()[i].Recording
	for _, other := range players[1:] {
		recording := other.results.Value()[i].Recording
		if reflect.DeepEqual(reference, recording) {
			continue
		}
		expected, expectedErr := players[0].open(ctx)
		actual, actualErr := other.open(ctx)
		if err := errors.Join(expectedErr, actualErr); err != nil {
			return nil, err
		}
		side := "neither"
		if golden.Matches(stored, reference) {
			side = expected.Name
		} else if golden.Matches(stored, recording) {
			side = actual.Name
		}
		return p.disagreement(ctx, expected, actual, script, side+" matches the golden")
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
	difference := golden.Compare(recorded, reference)
	if difference == nil {
		problem.File, problem.Message = name, "this golden holds the right run, but not the bytes that Caliber wrote"
		problem.Fix = "run watch:golden, and keep formatters away from *" + golden.Suffix
		return nil, problem
	}
	problem.Message = "the engines agree, but have moved from the golden by " + script.When(difference.Frame)
	problem.Notes = append([]string{"golden ≠ now"}, difference.Details...)
	problem.Fix = "if you meant this change, run watch:golden and review the diff"
	return &replay.Mismatch{Scenario: script.File, Sides: [2]string{"golden", "now"}, Difference: *difference}, problem
}

// disagreement finds where two engines part. Its error is never nil.
func (p *Project) disagreement(ctx context.Context, expected, actual replay.Engine, script scenario.Script, notes ...string) (*replay.Mismatch, error) {
	difference, err := replay.Diverge(ctx, expected, actual, script)
	if err != nil {
		return nil, explain(p.bundle().Value(), err)
	}
	problem := diag.Diagnostic{
		Name: "parity", Position: diag.Position{File: script.File},
		Message: "the engines disagreed, but not when played again",
		Fix:     "look for what depends on the engine: Math functions, locales, sort comparators, error messages, WeakRef",
	}
	if difference == nil {
		return nil, problem
	}
	problem.Message = "the engines disagree, first at " + script.When(difference.Frame)
	problem.Notes = slices.Concat([]string{expected.Name + " ≠ " + actual.Name}, difference.Details, notes)
	return &replay.Mismatch{Scenario: script.File, Sides: [2]string{expected.Name, actual.Name}, Difference: *difference}, problem
}
