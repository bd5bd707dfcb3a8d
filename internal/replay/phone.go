package replay

import (
	"cmp"
	"context"
	"errors"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/engine/host"
	"github.com/caliber/caliber/internal/phone"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/player"
)

// phoneReplayers returns Node with each of Metro's bundles, in an app that can build them.
func phoneReplayers(p *project.Project) (replayers []Replayer) {
	if phone.StateOf(p) != phone.Ready {
		return nil
	}
	for _, platform := range phone.Platforms {
		r := Replayer{name: "Metro for " + string(platform), platform: platform}
		r.Open = func(ctx context.Context, job *step.Job) (player.Engine, error) {
			engine, err := nodeWith(ctx, p, job, "replay/"+platform.ID(), []byte(phone.Build(p).Value(job).For[platform].Code))
			engine.Name = r.name
			return engine, err
		}
		r.results = onPhone(p, r, replayers)
		replayers = append(replayers, r)
	}
	return replayers
}

// onPhone waits for Node, so that what fails here is the phone's alone.
func onPhone(p *project.Project, r Replayer, earlier []Replayer) *step.Of[[]player.Result] {
	s := step.Step{
		Name: "phone:" + r.platform.ID(), Group: step.Engine, Key: p.Node.Key(p.Limits()),
		Needs: core.ProgramNeeds(p, Scenarios(p).Step, OldSaves(p).Step, OnNode(p).Step, phone.Build(p).Step),
	}
	for _, other := range earlier {
		s.Needs = append(s.Needs, other.results.Step)
	}
	return project.Define(p, s, func(ctx context.Context, job *step.Job) ([]player.Result, error) {
		if r.Repeats(p, job) {
			job.Summary("the same bytes as for %s, so not played again", earlier[0].platform)
			return earlier[0].results.Value(job), nil
		}
		engine, err := r.Open(ctx, job)
		if err != nil {
			return nil, err
		}
		engine.Relaunches = true
		// Metro ends last, so by now the processors are idle, and a second Node soon pays.
		const framesPerProcess = 4000
		results, err := recordAll(ctx, p, job, engine, processesFor(p, job, framesPerProcess))
		if err != nil {
			return nil, r.Explain(ctx, p, job, err)
		}
		for i, reference := range OnNode(p).Value(job) {
			start := cmp.Or(results[i].Relaunch, &results[i])
			if known := cmp.Or(reference.Relaunch, &reference).Failure; known != nil {
				start.Failure = known // the step that judges saves reports it
			} else if start.Failure != nil {
				return nil, r.Explain(ctx, p, job, start.Failure)
			}
		}
		return results, nil
	})
}

// Repeats reports whether an earlier replayer has the same engine and the same code.
func (r Replayer) Repeats(p *project.Project, job *step.Job) bool {
	return r.platform != "" && phone.Build(p).Value(job).Repeats(r.platform)
}

// Explain is the function of that name, for an error of this replayer's engine.
func (r Replayer) Explain(ctx context.Context, p *project.Project, job *step.Job, err error) error {
	thrown, isThrown := errors.AsType[host.Thrown](err)
	if r.platform == "" || !isThrown {
		return Explain(core.Bundle(p).Value(job), err)
	}
	d := diag.Diagnostic{Name: "exception", Message: string(thrown)}
	if sourceMap := phone.SourceMap(ctx, p, job, r.platform); sourceMap != nil {
		d = sourceMap.Explain(string(thrown))
	}
	d = withFailure(d, err)
	d.Notes = append(d.Notes, likely(phone.Causes(p, job, r.platform))...)
	return d
}
