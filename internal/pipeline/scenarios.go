package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/golden"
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
			if parsed, err := p.readScenario(job, name); err != nil {
				job.Report(diag.From(err)...)
			} else {
				scripts = append(scripts, parsed.Script(name))
			}
		}
		job.Summary("%s, %s", count(len(scripts), "scenario"), count(frames(scripts), "frame"))
		return scripts, nil
	})
}

func (p *Project) readScenario(job *step.Job, name string) (*scenario.Scenario, error) {
	data, err := job.ReadFile(p.Path(name), tomlfile.MaxSize)
	if err != nil {
		return nil, err
	}
	return scenario.Parse(name, data)
}

func frames(scripts []scenario.Script) (total int64) {
	for _, script := range scripts {
		total += script.Frames
	}
	return total
}

func (p *Project) noScenario() error {
	return diag.Diagnostic{
		Name: "no-scenario", Position: p.File.At(tomlfile.Key{"core", "scenarios"}),
		Message: "no scenario matches " + strings.Join(p.Core.Scenarios, " or ") + ", so nothing would be proven",
		Fix:     `write scenarios/first.toml with duration = "10s", and run watch:golden`,
	}
}
