package caliber

import (
	"context"

	"github.com/caliber/caliber/internal/pipeline"
)

// Init sets up the current folder, empty or an Expo app.
func Init(ctx context.Context) error { return once(ctx, pipeline.Init) }

// Wire emits the SDK, the host and each target's wiring; -check fails on drift.
func (Watch) Wire(ctx context.Context, check, json, noCache *bool) error {
	return inProjects(ctx, pipeline.WatchWire(isSet(check)), json, noCache)
}
