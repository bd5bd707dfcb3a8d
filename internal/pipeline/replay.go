package pipeline

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/golden"
	"github.com/caliber/caliber/internal/localtime"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/scenario"
	"github.com/caliber/caliber/internal/step"
	"github.com/caliber/caliber/internal/tomlfile"
)

func (p *Project) scenarioFiles() ([]string, error) {
	names, err := fsx.Glob(p.Root, p.Core.Scenarios...)
	return slices.DeleteFunc(names, func(name string) bool {
		// macOS leaves a ._ file beside each file on some volumes.
		return strings.HasSuffix(name, golden.Suffix) || strings.Contains("/"+name, "/._")
	}), err
}

func (p *Project) scenarios() *step.Of[[]scenario.Script] {
	var names []string
	s := step.Step{Name: "scenarios", Group: step.Engine, After: needs(p.bundle().Step), Key: func(context.Context) (_ any, err error) {
		names, err = p.scenarioFiles()
		return names, err
	}}
	return define(p, s, func(_ context.Context, job *step.Job) (scripts []scenario.Script, _ error) {
		for _, name := range names {
			data, err := job.ReadFile(p.Path(name), tomlfile.MaxSize)
			if err != nil {
				return nil, err
			}
			if parsed, err := scenario.Parse(name, data); err != nil {
				job.Report(diag.From(err)...)
			} else {
				scripts = append(scripts, parsed.Script(name))
			}
		}
		job.Summary("%s, %s", count(len(scripts), "scenario"), count(frames(scripts), "frame"))
		return scripts, nil
	})
}

func frames(scripts []scenario.Script) (total int64) {
	for _, script := range scripts {
		total += script.Frames
	}
	return total
}

func (p *Project) replayOnNode() *step.Of[[]replay.Result] {
	s := step.Step{Name: "replay:node", Group: step.Engine, Needs: needs(p.bundle().Step, p.scenarios().Step), Key: p.node.key(p.Limits())}
	return define(p, s, func(ctx context.Context, job *step.Job) ([]replay.Result, error) {
		engine, err := p.onNode()
		if err != nil {
			return nil, err
		}
		// Starting Node and warming it up cost as much as this many frames.
		const framesPerProcess = 20_000
		return p.record(ctx, job, engine, min(runtime.GOMAXPROCS(0), int(frames(p.scenarios().Value())/framesPerProcess)+1))
	})
}

// replayOnQuickJS serves both parity and the budget, so it runs alone.
func (p *Project) replayOnQuickJS() *step.Of[[]replay.Result] {
	s := step.Step{
		Name: "replay:quickjs", Group: step.Engine, Alone: true,
		Needs: needs(p.bundle().Step, p.engine().Step, p.bytecode().Step, p.scenarios().Step),
		Key:   step.Settings(p.Limits(), p.Budget, os.Getenv("TZDIR")),
	}
	return define(p, s, func(ctx context.Context, job *step.Job) ([]replay.Result, error) {
		engine, err := p.onQuickJS()
		if err != nil {
			return nil, err
		}
		for _, script := range p.scenarios().Value() {
			job.Track(localtime.ZoneFile(script.Zone))
		}
		// Half of the processors are often second threads of the same cores.
		results, err := p.record(ctx, job, engine, runtime.GOMAXPROCS(0)/2)
		if slices.ContainsFunc(results, func(r replay.Result) bool { return !p.withinBudget(r.Stats) }) {
			job.DoNotCache() // the machine may have been busy
		}
		return results, err
	})
}

// record plays every scenario. The results are in the scenarios' order.
func (p *Project) record(ctx context.Context, job *step.Job, engine replay.Engine, processes int) ([]replay.Result, error) {
	scripts := p.scenarios().Value()
	if len(scripts) == 0 {
		return nil, diag.Diagnostic{
			Name: "no-scenario", Position: p.File.At(tomlfile.Key{"core", "scenarios"}),
			Message: "no scenario matches " + strings.Join(p.Core.Scenarios, " or ") + ", so nothing would be proven",
			Fix:     `write scenarios/first.toml with duration = "10s", and run watch:golden`,
		}
	}
	results, err := engine.RecordAll(ctx, scripts, processes, func(done int) { job.Progress("%d of %d scenarios", done, len(scripts)) })
	if err != nil {
		return nil, explain(p.bundle().Value(), err)
	}
	job.Summary("%s", count(frames(scripts), "frame"))
	return results, nil
}
