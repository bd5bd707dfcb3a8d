// Package budget estimates what a core costs on a watch, and holds that to the
// project's limits.
//
// Each replay on QuickJS also times a fixed workload. The ratio of that
// workload's time on the watch to its time here scales every figure.
package budget

import (
	"fmt"
	"math"
	"strings"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/replay/player"
)

// Limits are what a core may cost on the watch.
type Limits struct {
	MeanMs, P95Ms, CallMs float64
	// CalibrationMs is the time of the fixed workload on that watch.
	CalibrationMs float64
}

// Times are a replay's figures on one processor.
type Times struct {
	MeanMs    float64 `json:"meanMs"`
	P95Ms     float64 `json:"p95Ms"`
	StartMs   float64 `json:"startMs"`
	LongestMs float64 `json:"longestMs"`
	CallMs    float64 `json:"callMs,omitempty"`
}

// Cost is a scenario's figures, as measured here and as estimated on the watch.
type Cost struct {
	player.Stats
	Slowdown float64 `json:"slowdown"` // how many times slower the watch is
	Watch    Times   `json:"watch"`
}

// extraSave is as pxmeter.c names it.
const extraSave = "a save during play"

// Estimate scales a timed replay to the watch. The start from its final save
// counts among its starts and calls, and so do saves during play.
func (l Limits) Estimate(result player.Result) Cost {
	s := result.Stats
	if again := result.Relaunch; again != nil && again.Failure == nil {
		// Each replay has its own calibration.
		scale := s.CalibrationMs / again.Stats.CalibrationMs
		s.StartMs = max(s.StartMs, again.Stats.StartMs*scale)
		if ms := again.Stats.LongestMs * scale; ms > s.LongestMs {
			s.LongestMs, s.Longest = ms, again.Stats.Longest+" from the final save"
		}
	}
	if extra := result.ExtraSaves; extra != nil && extra.Stats.Longest == extraSave {
		if ms := extra.Stats.LongestMs * s.CalibrationMs / extra.Stats.CalibrationMs; ms > s.LongestMs {
			s.LongestMs, s.Longest = ms, extraSave
		}
	}
	k := l.CalibrationMs / s.CalibrationMs
	return Cost{s, k, Times{s.MeanMs * k, s.P95Ms * k, s.StartMs * k, s.LongestMs * k, s.CallMs * k}}
}

// EstimateStart is Estimate for a start from an earlier version's save. Its second
// of play is too short for a mean or a percentile, so only its longest call counts.
func (l Limits) EstimateStart(result player.Result) Cost {
	result.Stats.MeanMs, result.Stats.P95Ms = 0, 0
	result.Stats.Longest += " from this save"
	return l.Estimate(result)
}

// Judge returns what is too slow in the scenario of the given file.
func (l Limits) Judge(file string, c Cost) (found []diag.Diagnostic) {
	basis := fmt.Sprintf("the watch is taken to be %.1f times slower than this machine; the self-test measures yours, for budget.watch_calibration_ms", c.Slowdown)
	if c.Watch.MeanMs >= l.MeanMs || c.Watch.P95Ms >= l.P95Ms {
		found = append(found, diag.Diagnostic{
			Name: "frame-budget", Position: diag.Position{File: file},
			Message: fmt.Sprintf("frames on QuickJS are over budget: an estimated mean of %s (limit %g) and p95 of %s (limit %g) on the watch",
				ms(c.Watch.MeanMs), l.MeanMs, ms(c.Watch.P95Ms), l.P95Ms),
			Notes: []string{fmt.Sprintf("measured here: mean %s, p95 %s", ms(c.MeanMs), ms(c.P95Ms)), basis},
			Fix:   "do less in tick() and scene(), or raise the limits under [budget]",
		})
	}
	if c.Watch.LongestMs >= l.CallMs {
		found = append(found, diag.Diagnostic{
			Name: "headroom", Position: diag.Position{File: file},
			Message: fmt.Sprintf("%s would take an estimated %s on the watch, which interrupts a call at %g ms", c.Longest, ms(c.Watch.LongestMs), l.CallMs),
			Notes:   []string{"measured here: " + ms(c.LongestMs), basis},
			Fix:     "do less at once, or raise host.call_limit_ms",
		})
	}
	return found
}

// Summary gives the worst of each figure.
func Summary(costs map[string]Cost) string {
	var here, watch Times
	var heap int64
	for _, c := range costs {
		here, watch, heap = here.worse(Times{c.MeanMs, c.P95Ms, c.StartMs, c.LongestMs, c.CallMs}), watch.worse(c.Watch), max(heap, c.PeakHeap)
	}
	var there, measured []string
	add := func(name string, onWatch, onThis float64) {
		if onThis > 0 { // a core may have no frames, or no calls
			there, measured = append(there, name+" "+ms(onWatch)), append(measured, ms(onThis))
		}
	}
	add("frame mean", watch.MeanMs, here.MeanMs)
	add("p95", watch.P95Ms, here.P95Ms)
	add("start-up", watch.StartMs, here.StartMs)
	add("slowest call", watch.CallMs, here.CallMs)
	return fmt.Sprintf("estimated on the watch: %s; measured here: %s; peak heap %s", strings.Join(there, ", "), strings.Join(measured, ", "), fsx.Size(heap))
}

func (t Times) worse(u Times) Times {
	return Times{max(t.MeanMs, u.MeanMs), max(t.P95Ms, u.P95Ms), max(t.StartMs, u.StartMs), max(t.LongestMs, u.LongestMs), max(t.CallMs, u.CallMs)}
}

// ms writes a time with two significant digits, or all those before the point.
func ms(value float64) string {
	decimals := 1 - int(math.Floor(math.Log10(max(value, 0.001))))
	return fmt.Sprintf("%.*f ms", max(decimals, 0), value)
}
