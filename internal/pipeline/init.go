package pipeline

import (
	"context"
	"fmt"

	"github.com/caliber/caliber/internal/scaffold"
	"github.com/caliber/caliber/internal/scenario"
	"github.com/caliber/caliber/internal/step"
)

// Init sets the folder up so that watch:all passes next.
func Init(ctx context.Context, o Options) int {
	notes := o.Stdout
	if o.JSON {
		notes = o.Stderr
	}
	written, err := scaffold.Write(o.Dir)
	for _, name := range written {
		fmt.Fprintln(notes, "wrote", name)
	}
	if err != nil {
		return finish(o, err)
	}
	if scaffold.NeedsGolden(o.Dir) {
		isStarter := func(script scenario.Script) bool { return script.File == scaffold.Scenario }
		if status := run(ctx, o, "init", withCore(func(p *Project) []*step.Step { return needs(p.goldens(isStarter).Step) })); status != 0 {
			return status
		}
	}
	fmt.Fprintln(notes, "this folder is set up; next, run watch:all")
	return 0
}
