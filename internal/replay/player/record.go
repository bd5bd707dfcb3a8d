package player

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/caliber/caliber/internal/engine/host"
	"github.com/caliber/caliber/internal/replay/scenario"
)

// Recording is what a replay gave. It is small however long the run.
type Recording struct {
	Frames      int64            `json:"frames"`
	Hash        string           `json:"hash"`
	Haptics     map[string]int64 `json:"haptics"` // how often each was played
	Save        string           `json:"save"`
	Calls       []Call           `json:"calls,omitempty"`
	Checkpoints []Checkpoint     `json:"checkpoints"`
}

// These are part of the golden format.
const (
	checkpoints    = 8
	maxHapticNames = 64
)

// Result is a replay that reached its end.
type Result struct {
	Recording Recording
	Stats     Stats
	// The rest are set if the engine asks for them.
	Scenes     Scenes
	Relaunch   *Result `json:",omitempty"` // from the final save
	ExtraSaves *Result `json:",omitempty"` // the same scenario, with more saves
	// Failure is set, in place of an error, if a script with an Origin or with extra
	// saves fails. A golden can be recorded all the same.
	Failure *Failure `json:",omitempty"`
	// Seen is a checksum of what a wearer sees and feels, which is all but the saves.
	Seen uint32
}

// Failure is a replay that the core brought to an early end.
type Failure struct {
	Engine  string
	Script  scenario.Script
	Frame   int64
	OrLater bool // the engine died before it could say
	Thrown  host.Thrown
	Logs    []string
	Fault   Fault // "" if the core threw
	Line    int   // in the scenario's file, of the call that was under way
}

func (f *Failure) Error() string { return fmt.Sprintf("on %s, %s: %s", f.Engine, f.Where(), f.Thrown) }

// Where names the script and the frame.
func (f *Failure) Where() string {
	if f.Script.Origin != "" {
		return "starting from " + f.Script.Origin
	}
	where := fmt.Sprintf("in %s at %s", f.Script.File, f.Script.When(f.Frame))
	if f.OrLater {
		where += " or later"
	}
	return where
}

func (f *Failure) Unwrap() error { return f.Thrown }

// CallThrew reports whether a scenario's call ended with an error of the core's own.
func (f *Failure) CallThrew() bool {
	return f.Line > 0 && !f.OrLater && !regexp.MustCompile(`^(ApiError|interrupted|out of memory|unhandled rejection):`).MatchString(string(f.Thrown))
}

// LacksBuiltin reports whether the core seems to have used something that
// QuickJS has, and Node only since version 21 or later.
func (f *Failure) LacksBuiltin() bool {
	const recent = `groupBy|withResolvers|fromAsync|union|intersection|(symmetricD|d)ifference|is(Sub|Super)setOf|isDisjointFrom|` +
		`Promise\.try|RegExp\.escape|Error\.isError|sumPrecise|f16round|Iterator|Float16Array|(Async)?DisposableStack`
	return f.Engine == "Node" && regexp.MustCompile(`^\w+: .*\b((`+recent+`) is not (a function|defined)|not disposable)`).MatchString(string(f.Thrown))
}

// A Fault is what Caliber refuses in a replay, as opposed to an error that the core
// throws. It is the name of the diagnostic.
type Fault string

// The faults.
const (
	UnknownColour Fault = "unknown-colour"
	Headroom      Fault = "headroom"
)

// Record plays a script to its end, and then starts from its final save if the
// engine relaunches.
func (s *Session) Record(script scenario.Script) (Result, error) {
	result, err := s.record(script)
	if script.Origin != "" || script.HasExtraSaves {
		if failure, ok := errors.AsType[*Failure](err); ok {
			failure.Script.Events = ""
			return Result{Failure: failure}, nil
		}
		result.Recording = Recording{Hash: result.Recording.Hash}
	} else if err == nil && s.engine.Relaunches {
		var again Result
		again, err = s.Record(script.RelaunchFromEnd(result.Recording.Save))
		result.Relaunch = &again
	}
	return result, err
}

func (s *Session) record(script scenario.Script) (Result, error) {
	var first string
	if s.engine.Timed {
		first += "calibrate 0\n"
	}
	if s.engine.RefusesNaN {
		first += "refuse-nan 0 in-saves\n"
	}
	t := s.Play(first, script.Events)
	t.onlyHashesSaves, t.onlySees = script.Origin != "" || script.HasExtraSaves, script.HasExtraSaves
	r := Recording{Frames: script.Frames, Haptics: map[string]int64{}}
	var scenes Scenes
	var fault Fault
	for t.Next() {
		if s.engine.SeeScenes {
			scenes.see(t)
		}
		if t.screen.unknown != "" {
			s.Close()
			fault, t.err = UnknownColour, host.Thrown("the core painted a colour that the palette lacks, at "+t.screen.unknown)
			break
		}
		for _, event := range t.Events {
			if event.Kind == "save" {
				r.Save = event.Text
			} else if event.Kind != "haptic" {
				r.Calls = addCall(r.Calls, t.Frame, event)
			} else if len(r.Haptics) < maxHapticNames || r.Haptics[event.Text] > 0 {
				r.Haptics[event.Text]++
			}
		}
		// True for evenly spaced frames, the last among them.
		if !t.ended && !t.onlyHashesSaves && t.Frame*checkpoints/script.Frames > (t.Frame-1)*checkpoints/script.Frames {
			r.Checkpoints = append(r.Checkpoints, t.band(0))
		}
	}
	if t.err == nil {
		fault, t.err = Headroom, t.Stats.headroom(s.engine.Limits)
	}
	if thrown, ok := errors.AsType[host.Thrown](t.err); ok {
		return Result{}, &Failure{s.engine.Name, script, t.Frame, t.cut, thrown, t.Logs, fault, t.lineOfCall(script)}
	} else if t.err != nil {
		return Result{}, t.err
	} else if t.Frame != script.Frames+1 {
		return Result{}, fmt.Errorf("%s played %d of the %d frames of %s", s.engine.Name, t.Frame-1, script.Frames, script.File)
	}
	r.Hash = t.HashText()
	return Result{Recording: r, Stats: t.Stats, Scenes: scenes, Seen: t.seen}, nil
}

// Saves plays events, and returns every save, with a checksum of all else that happened.
func (s *Session) Saves(events string) (saves []string, seen uint32, _ error) {
	t := s.Play(events)
	for t.Next() {
		for _, event := range t.Events {
			if event.Kind == "save" {
				saves = append(saves, event.Text)
			}
		}
	}
	return saves, t.seen, t.err
}

// Record plays one script, in a process of its own.
func (e Engine) Record(ctx context.Context, script scenario.Script) (Result, error) {
	session := e.Open(ctx)
	defer session.Close()
	return session.Record(script)
}

// RecordAll plays the scripts in up to the given number of processes, and calls
// finished with the count so far after each. A failure stops further scripts
// from starting, since a core that hangs would cost its time limit in each.
func (e Engine) RecordAll(ctx context.Context, scripts []scenario.Script, processes int, finished func(done, of int)) ([]Result, error) {
	asked := len(scripts)
	scripts = slices.Clip(scripts)
	for _, script := range scripts {
		if e.TriesExtraSaves && script.Origin == "" {
			scripts = append(scripts, script.WithExtraSaves())
		}
	}
	results, errs := make([]Result, len(scripts)), make([]error, len(scripts))
	// The longest first, so that none is left to run by itself at the end.
	order := make([]int, len(scripts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scripts[b].Frames, scripts[a].Frames) })
	var next, done atomic.Int64
	var workers sync.WaitGroup
	for range max(1, min(processes, len(scripts))) {
		workers.Go(func() {
			session := e.Open(ctx)
			defer session.Close()
			for turn := int(next.Add(1)); turn <= len(order); turn = int(next.Add(1)) {
				i := order[turn-1]
				if results[i], errs[i] = session.Record(scripts[i]); errs[i] != nil {
					next.Store(int64(len(scripts)))
				}
				finished(int(done.Add(1)), len(scripts))
			}
		})
	}
	workers.Wait()
	for i, extra := 0, asked; extra < len(scripts); i++ {
		if scripts[i].Origin == "" {
			results[i].ExtraSaves, extra = &results[extra], extra+1
		}
	}
	return results[:asked], cmp.Or(errs...)
}
