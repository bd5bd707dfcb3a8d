package pipeline

import (
	"context"
	"fmt"

	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/step"
)

// callShare is the part of host.call_limit_ms that one call may take here. A watch
// has the same limit and a slower processor, and a start that it interrupts sets
// the wearer's save aside.
const callShare = 0.25

// overBudget returns what is too slow in a scenario's replay.
func (p *Project) overBudget(file string, stats replay.Stats) (found []diag.Diagnostic) {
	if stats.MeanMs >= p.Budget.FrameMeanMs || stats.P95Ms >= p.Budget.FrameP95Ms {
		found = append(found, diag.Diagnostic{
			Name: "frame-budget", Position: diag.Position{File: file},
			Message: fmt.Sprintf("frames on QuickJS are over budget: mean %.3g ms (limit %g), p95 %.3g ms (limit %g)",
				stats.MeanMs, p.Budget.FrameMeanMs, stats.P95Ms, p.Budget.FrameP95Ms),
			Fix: "do less in tick() and scene(), or raise the limits under [budget]",
		})
	}
	if limit := p.Limits().CallLimitMs; stats.LongestMs > callShare*float64(limit) {
		found = append(found, diag.Diagnostic{
			Name: "headroom", Position: diag.Position{File: file},
			Message: fmt.Sprintf("%s took %.0f ms on QuickJS, and over %.0f%% of the limit of %d ms here may not end in time on a watch",
				stats.Longest, stats.LongestMs, callShare*100, limit),
			Fix: "do less at once, or raise host.call_limit_ms",
		})
	}
	return found
}

// budget holds each scenario to the budget by itself, so that a long quiet one
// cannot hide a short slow one. It publishes the stats by scenario.
func (p *Project) budget() *step.Of[none] {
	scripts, results := p.scenarios(), p.replayOnQuickJS()
	s := step.Step{Name: "budget", Group: step.Engine, Needs: needs(scripts.Step, results.Step), Key: step.Settings(p.Budget, p.Limits())}
	return define(p, s, func(_ context.Context, job *step.Job) (none, error) {
		all := map[string]replay.Stats{}
		var worst replay.Stats
		for i, script := range scripts.Value() {
			stats := results.Value()[i].Stats
			all[script.File] = stats
			worst.MeanMs, worst.P95Ms = max(worst.MeanMs, stats.MeanMs), max(worst.P95Ms, stats.P95Ms)
			worst.StartMs, worst.PeakHeap = max(worst.StartMs, stats.StartMs), max(worst.PeakHeap, stats.PeakHeap)
			job.Report(p.overBudget(script.File, stats)...)
		}
		job.Summary("frame mean %.3f ms, p95 %.3f ms, start-up %.1f ms, peak heap %s (on this machine, not a watch)",
			worst.MeanMs, worst.P95Ms, worst.StartMs, fsx.Size(worst.PeakHeap))
		return none{}, job.Publish(all)
	})
}
