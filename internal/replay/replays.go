// Package replay proves a core by playing its scenarios: on each engine, against
// the goldens, and from each save.
package replay

import (
	"context"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/tomlfile"
	"github.com/caliber/caliber/internal/base/tool"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/engine"
	"github.com/caliber/caliber/internal/phone"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
)

// A Replayer is an engine that takes part in parity.
type Replayer struct {
	name     string
	platform phone.Platform            // set if it plays a bundle of Metro's
	results  *step.Of[[]player.Result] // in the order of AllScripts
	// Open returns the engine with the project's core.
	Open func(context.Context, *step.Job) (player.Engine, error)
}

// Replayers returns Node, which is the reference, then QuickJS, then the shells
// under [engines], and then the phones.
func Replayers(p *project.Project) []Replayer {
	replayers := []Replayer{
		{name: "Node", results: OnNode(p), Open: func(ctx context.Context, job *step.Job) (player.Engine, error) { return Node(ctx, p, job) }},
		{name: player.QuickJSName, results: OnQuickJS(p), Open: func(_ context.Context, job *step.Job) (player.Engine, error) { return QuickJS(p, job) }},
	}
	for _, name := range slices.Sorted(maps.Keys(p.Engines)) {
		replayers = append(replayers, shell(p, name))
	}
	return append(replayers, phoneReplayers(p)...)
}

// Node returns Node with the project's core. A cached step that calls it must have
// p.Node in its key.
func Node(ctx context.Context, p *project.Project, job *step.Job) (player.Engine, error) {
	engine, err := nodeWith(ctx, p, job, "replay", core.Bundle(p).Value(job).Code)
	engine.RefusesNaN = true
	return engine, err
}

// nodeWith returns Node with a bundle of the core, and with its files in a folder of that name.
func nodeWith(ctx context.Context, p *project.Project, job *step.Job, folder string, bundled []byte) (player.Engine, error) {
	node, err := p.Node.Get(ctx)
	if err != nil {
		return player.Engine{}, err
	}
	return player.Node(node, p.Work(folder), core.Program(p, job, bundled), p.Limits())
}

// NeedsOfQuickJS returns the steps that a step must need to play on QuickJS, and others.
func NeedsOfQuickJS(p *project.Project, others ...*step.Step) []*step.Step {
	return append(core.ProgramNeeds(p, engine.Runner(p).Step, engine.Bytecode(p).Step, Scenarios(p).Step), others...)
}

// QuickJS returns QuickJS with the project's core.
func QuickJS(p *project.Project, job *step.Job) (player.Engine, error) {
	return player.QuickJS(engine.Runner(p).Value(job), p.Work("replay"), engine.Bytecode(p).Value(job), p.Limits())
}

// TimedQuickJS is QuickJS as the budget needs it: it times all that an app does.
func TimedQuickJS(p *project.Project, job *step.Job) (player.Engine, error) {
	engine, err := QuickJS(p, job)
	engine.Timed, engine.Relaunches, engine.TriesExtraSaves = true, true, true
	return engine, err
}

// OnNode plays every script on Node, which is the reference.
func OnNode(p *project.Project) *step.Of[[]player.Result] {
	drawn := len(p.Targets) > 0
	s := step.Step{Name: "replay:node", Group: step.Engine, Needs: core.ProgramNeeds(p, Scenarios(p).Step, OldSaves(p).Step), Key: p.Node.Key(p.Limits(), drawn)}
	return project.Define(p, s, func(ctx context.Context, job *step.Job) ([]player.Result, error) {
		engine, err := Node(ctx, p, job)
		if err != nil {
			return nil, err
		}
		// Starting Node and warming it up cost as much as this many frames.
		const framesPerProcess = 20_000
		engine.SeeScenes, engine.Relaunches = drawn, true
		return Record(ctx, p, job, engine, processesFor(p, job, framesPerProcess))
	})
}

func processesFor(p *project.Project, job *step.Job, framesPerProcess int64) int {
	return min(runtime.GOMAXPROCS(0), int(frames(Scenarios(p).Value(job))/framesPerProcess)+1)
}

// OnQuickJS serves both parity and the budget.
func OnQuickJS(p *project.Project) *step.Of[[]player.Result] {
	s := step.Step{
		Name: "replay:quickjs", Group: step.Engine,
		Needs: NeedsOfQuickJS(p, OldSaves(p).Step),
		Key:   step.Settings(p.Limits(), os.Getenv("TZDIR")),
	}
	return project.Define(p, s, func(ctx context.Context, job *step.Job) ([]player.Result, error) {
		engine, err := TimedQuickJS(p, job)
		if err != nil {
			return nil, err
		}
		return Record(ctx, p, job, engine, runtime.GOMAXPROCS(0))
	})
}

func shell(p *project.Project, name string) Replayer {
	shell := &project.Tool{Find: func() (tool.Tool, error) { return project.FindShell(p.Config, name) }}
	open := func(ctx context.Context, job *step.Job) (player.Engine, error) {
		found, err := shell.Get(ctx)
		return player.Shell(name, found, p.Work("replay"), core.Program(p, job, core.Bundle(p).Value(job).Code), p.Limits()), err
	}
	s := step.Step{Name: "replay:" + name, Group: step.Engine, Needs: core.ProgramNeeds(p, Scenarios(p).Step, OldSaves(p).Step), Key: shell.Key(p.Limits(), os.Getenv("TZDIR"))}
	return Replayer{name: name, Open: open, results: project.Define(p, s, func(ctx context.Context, job *step.Job) ([]player.Result, error) {
		engine, err := open(ctx, job)
		if err != nil {
			return nil, err
		}
		engine.Relaunches = true
		return Record(ctx, p, job, engine, 1)
	})}
}

// Record plays every scenario and, if the engine relaunches, starts from each old
// save.
func Record(ctx context.Context, p *project.Project, job *step.Job, engine player.Engine, processes int) ([]player.Result, error) {
	results, err := recordAll(ctx, p, job, engine, processes)
	return results, Explain(core.Bundle(p).Value(job), err)
}

func recordAll(ctx context.Context, p *project.Project, job *step.Job, engine player.Engine, processes int) ([]player.Result, error) {
	scripts := Scenarios(p).Value(job)
	if len(scripts) == 0 {
		return nil, noScenario(p, tomlfile.Key{"core", "scenarios"}, strings.Join(p.Core.Scenarios, ""))
	}
	for _, script := range scripts {
		job.Track(scenario.ZoneFile(script.Zone))
	}
	all := scripts
	if engine.Relaunches {
		all = AllScripts(p, job)
	}
	results, err := engine.RecordAll(ctx, all, processes, func(done, of int) { job.Progress("%d of %d", done, of) })
	if err != nil {
		return nil, err
	}
	job.Summary("%s", words.Count(frames(scripts), "frame"))
	return results, nil
}
