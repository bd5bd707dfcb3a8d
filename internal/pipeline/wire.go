package pipeline

import (
	"context"

	"github.com/caliber/caliber/internal/step"
)

// WatchWire emits the SDK, the host and each target's wiring. With check, it
// fails on drift and writes nothing.
func WatchWire(check bool) Target {
	return func(ctx context.Context, o Options) int {
		return run(ctx, o, "watch:wire", withCore(func(p *Project) []*step.Step {
			p.writer.Check = check
			return p.wire()
		}))
	}
}

func (p *Project) wire() []*step.Step { return needs(p.host().Step) }
