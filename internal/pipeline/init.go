package pipeline

import (
	"context"
	"fmt"
	"io"

	"github.com/caliber/caliber/internal/scaffold"
	"github.com/caliber/caliber/internal/scenario"
	"github.com/caliber/caliber/internal/step"
)

// Init sets the folder up so that watch:all passes next.
func Init(ctx context.Context, o Options) int {
	written, err := scaffold.Write(o.Dir)
	for _, name := range written {
		fmt.Fprintln(o.notes(), "wrote", name)
	}
	if err != nil {
		return finish(o, err)
	}

	needsGolden, plugin := scaffold.NeedsGolden(o.Dir), scaffold.PlanPlugin(o.Dir)
	if needsGolden || plugin != nil {
		status := run(ctx, o, "init", withCore(func(p *Project) (steps []*step.Step) {
			if needsGolden {
				steps = append(steps, p.goldens(func(script scenario.Script) bool { return script.File == scaffold.Scenario }).Step)
			}
			if plugin != nil {
				// Every Expo command fails while the config names a plugin that is missing.
				steps = append(steps, p.wiring().Step)
			}
			return steps
		}))
		if status != 0 {
			return status
		}
	}
	if plugin != nil {
		note, err := plugin.Apply()
		if err != nil {
			return finish(o, err)
		}
		fmt.Fprintln(o.notes(), note)
	}
	fmt.Fprintln(o.notes(), "this folder is set up; next, run watch:all")
	return 0
}

// notes is where a target talks to the user, clear of a JSON report.
func (o Options) notes() io.Writer {
	if o.JSON {
		return o.Stderr
	}
	return o.Stdout
}
