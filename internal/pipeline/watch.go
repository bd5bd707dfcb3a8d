// Package pipeline lists the steps that each command wants. The steps live in their
// stages, and each names the steps that it needs, so a list holds only the last ones.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/tool"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/engine"
	"github.com/caliber/caliber/internal/kernels"
	"github.com/caliber/caliber/internal/phone"
	"github.com/caliber/caliber/internal/preview"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/replay/budget"
	"github.com/caliber/caliber/internal/replay/explore"
	"github.com/caliber/caliber/internal/replay/localtime"
	"github.com/caliber/caliber/internal/run"
	"github.com/caliber/caliber/internal/wiring"
	"github.com/caliber/caliber/internal/wiring/abi"
)

// checks are what a project must pass before it may ship.
func checks(p *project.Project) []*step.Step {
	if !p.HasCore() {
		return kernels.Checks(p)
	}
	return slices.Concat(
		step.List(core.Rules(p).Step, replay.Parity(p).Step, replay.Saves(p).Step, localtime.Step(p).Step, budget.Step(p).Step),
		phone.Checks(p),
		wiring.Scenes(p),
		kernels.Checks(p),
	)
}

// all is the checks, and then the apps.
func all(p *project.Project) []*step.Step {
	if !p.HasCore() {
		return checks(p)
	}
	return slices.Concat(checks(p), phone.Skips(p), wiring.AfterChecks(p, checks(p)), wiring.PhoneSelfTest(p))
}

// WatchAll runs every check, and emits the wiring.
var WatchAll = run.Steps("watch:all", onQuickJS(func(p *project.Project) ([]*step.Step, error) { return all(p), nil }))

// WatchBundle bundles the core, with the import guard.
var WatchBundle = run.Core("watch:bundle", func(p *project.Project) []*step.Step {
	return step.List(core.Bundle(p).Step)
})

// WatchCheck bundles the core, and applies the static rules.
var WatchCheck = run.Core("watch:check", func(p *project.Project) []*step.Step {
	return step.List(core.Rules(p).Step)
})

// WatchGolden records every scenario's golden from Node.
var WatchGolden = run.Core("watch:golden", func(p *project.Project) []*step.Step {
	return step.List(replay.Goldens(p, "").Step)
})

// WatchParity compares every engine with the goldens, and with Go's zone data.
var WatchParity = withEngine("watch:parity", func(p *project.Project) []*step.Step {
	return slices.Concat(step.List(replay.Parity(p).Step, replay.Saves(p).Step, localtime.Step(p).Step), phone.Checks(p), phone.Skips(p), wiring.Scenes(p))
})

// WatchBudget checks QuickJS against the frame budget.
var WatchBudget = withEngine("watch:budget", func(p *project.Project) []*step.Step {
	return step.List(budget.Step(p).Step)
})

// WatchABI builds for every watch ABI, and replays the goldens on those that can
// run here.
var WatchABI = withEngine("watch:abi", abi.Steps)

// WatchWire emits the SDK, the host and each target's wiring. With check, it
// fails on drift and writes nothing.
func WatchWire(check bool) run.Command {
	return withEngine("watch:wire", func(p *project.Project) []*step.Step {
		p.Writer.Check = check
		return append(wiring.Unchecked(p), wiring.PhoneSelfTest(p)...)
	})
}

// WatchExplore searches random play for a fault, and saves it as a scenario.
// What is nil takes its default. A shard is written like 2/4.
func WatchExplore(seed, runs *int, limit *time.Duration, shard *string) run.Command {
	search := explore.Search{Seed: uint64(*cmp.Or(seed, new(1))), Runs: *cmp.Or(runs, new(200)), Time: *cmp.Or(limit, new(time.Minute))}
	part, parts, _ := strings.Cut(*cmp.Or(shard, new("1/1")), "/")
	search.Shard, _ = strconv.Atoi(part) // what is no number is refused as 0
	search.Shards, _ = strconv.Atoi(parts)
	var problem error
	if search.Shard--; search.Runs < 1 || search.Time <= 0 {
		problem = errors.New("watch:explore needs at least one run, and some time")
	} else if search.Shard < 0 || search.Shard >= search.Shards || search.Shards > search.Runs {
		problem = errors.New("write the shard like 2/4, for the second of four, with no more shards than runs")
	}
	if problem != nil {
		return func(_ context.Context, o run.Options) int { return run.Finish(o, problem) }
	}
	return withEngine("watch:explore", func(p *project.Project) []*step.Step {
		return append(phone.Skips(p), explore.Step(p, search, wiring.Views(p)).Step)
	})
}

// WatchDev plays the core in a browser.
func WatchDev(port int) run.Command {
	return func(ctx context.Context, o run.Options) int {
		if err := tool.NeedPOSIX(); err != nil {
			return run.Finish(o, err)
		}
		return preview.Serve(port)(ctx, o)
	}
}

// QuickJSVendor puts the pinned engine sources in the project.
var QuickJSVendor = run.Core("quickjs:vendor", func(p *project.Project) []*step.Step {
	return step.List(engine.Vendor(p).Step)
})

// QuickJSVerify checks the project's engine sources against the pin.
var QuickJSVerify = run.Core("quickjs:verify", func(p *project.Project) []*step.Step {
	return step.List(engine.Verify(p).Step)
})
