package scenario

import (
	"fmt"
	"path"
	"strings"
	"time"
)

// Events returns the run as a flat list, whose length does not depend on the
// number of frames. docs/replay-format.md describes the format.
//
// Frame n ticks at n steps of running time. An input comes before the first
// frame at or after its time.
func (s *Scenario) Events() string {
	e := events{Scenario: s, seed: uint32(s.Seed), lastFrame: s.Start.UnixMilli()}
	e.add("zone 0 %s", s.Timezone)
	if s.Save != nil {
		e.text = append(e.text, Load(*s.Save)...)
	}
	e.start(e.clock(0))
	for _, input := range s.Inputs {
		e.playTo(int64((input.At - 1) / s.Step))
		for _, a := range input.actions() {
			a.play(&e, input, e.clock(input.At))
		}
	}
	e.playTo(s.Frames())
	e.add("save %d", e.clock(s.Duration))
	return string(e.text)
}

// events is a scenario that is being flattened.
type events struct {
	*Scenario
	text           []byte
	seed           uint32
	frame, skipped int64
	lastFrame      int64  // the wall clock at that frame
	resumeAt       *int64 // the wall clock, while the app is paused
}

// pause makes the app resume before the next event.
func (e *events) pause(now int64) { e.resumeAt = &now }

func (e *events) add(format string, args ...any) {
	if e.resumeAt != nil {
		e.text, e.resumeAt = fmt.Appendf(e.text, "resume %d\n", *e.resumeAt), nil
	}
	e.text = append(fmt.Appendf(e.text, format, args...), '\n')
}

func (e *events) clock(running Duration) int64 {
	return e.Start.UnixMilli() + int64(running) + e.skipped
}

func (e *events) start(now int64) { e.add("start %d %d %d", now, e.seed, e.lastFrame) }

func (e *events) playTo(frame int64) {
	if frame > e.frame {
		e.add("ticks %d %d %d", e.clock(Duration(e.frame+1)*e.Step), frame-e.frame, int64(e.Step))
		e.frame, e.lastFrame = frame, e.clock(Duration(frame)*e.Step)
	}
}

// Load returns the event that makes the next start use the given save.
func Load(save string) string { return loadAmong("", save, "") }

// loadAmong puts that event between others. It makes one copy of the save, which may be large.
func loadAmong(before, save, after string) string {
	var events strings.Builder
	events.Grow(len(before) + len(save) + strings.Count(save, `"`) + strings.Count(save, `\`) + len(after) + 16)
	events.WriteString(before + `load 0 "`)
	for i := range len(save) {
		switch b := save[i]; {
		case b == '"' || b == '\\':
			events.Write([]byte{'\\', b})
		case b < ' ':
			fmt.Fprintf(&events, `\u%04x`, b)
		default:
			events.WriteByte(b)
		}
	}
	events.WriteString("\"\n" + after)
	return events.String()
}

// Script is a scenario as the engines need it.
type Script struct {
	File   string // in the project
	Events string
	Frames int64
	StepMs int64
	Zone   string
	// These are the wall clock, in milliseconds since 1970.
	Start, End, Earliest, Latest int64
	// SavedFile is the save that the scenario starts from, in the project.
	SavedFile string
	// Tries are the presses and calls to make after a start from a save.
	Tries []Input
	// CallLines has the line in File of each call.
	CallLines []int
	// HasExtraSaves is set if it saves more often than its scenario.
	HasExtraSaves bool
	// Origin names the save that it starts from, if it is no scenario's own run.
	Origin    string
	IsOwnSave bool // that is the final save of the scenario in File
}

// Script flattens the scenario, which is in the given file.
func (s *Scenario) Script(file string) Script {
	earliest, latest := s.Span()
	var tries []Input
	var callLines []int
	tried := map[string]bool{}
	for _, input := range s.Inputs {
		// Past the first, only a new button or call counts.
		if name := input.Name(); name != "" && (len(tries) < 50 || !tried[name]) {
			tries, tried[name] = append(tries, Input{Press: input.Press, Call: input.Call, Args: input.Args, Throws: input.Throws}), true
		}
		if input.Line > 0 {
			callLines = append(callLines, input.Line)
		}
	}
	var savedFile string
	if s.Saved != "" {
		savedFile = path.Join(path.Dir(file), s.Saved)
	}
	return Script{
		File: file, Events: s.Events(), Frames: s.Frames(), StepMs: int64(s.Step), Zone: s.Timezone, Tries: tries, CallLines: callLines, SavedFile: savedFile,
		Start: s.Start.UnixMilli(), End: s.End().UnixMilli(), Earliest: earliest.UnixMilli(), Latest: latest.UnixMilli(),
	}
}

// Relaunch returns a script that starts from a save when this one has ended,
// plays on for a second, makes its presses and calls, and saves along the way. A NaN that reaches JSON fails it.
func (s Script) Relaunch(origin, save string) Script {
	next := Scenario{Timezone: s.Zone, Start: At(time.UnixMilli(s.End)), Duration: 1000, Step: DefaultStep, CallsMayRefuse: true}
	// A later press could hide a NaN, but a large save is too slow to repeat.
	const largeSave = 16 << 10
	for i, input := range s.Tries {
		if i == 0 || len(save) < largeSave {
			next.Inputs = append(next.Inputs, Input{At: next.Duration, Save: true})
		}
		input.At = next.Duration
		next.Inputs = append(next.Inputs, input)
		next.Duration += 2 * DefaultStep
	}
	script := next.Script(s.File)
	script.Events, script.Origin = loadAmong("refuse-nan 0\n", save, script.Events), origin
	return script
}

// RelaunchFromEnd is Relaunch for the script's own final save.
func (s Script) RelaunchFromEnd(save string) Script {
	script := s.Relaunch("the final save of "+s.File, save)
	script.IsOwnSave = true
	return script
}

// WithExtraSaves adds saves all through the script, as an app makes them: after
// every frame and press of a short one, and about a thousand in a long one.
func (s Script) WithExtraSaves() Script {
	s.Events, s.HasExtraSaves = fmt.Sprintf("extra-saves 0 %d\n", s.Frames/1000+1)+s.Events, true
	return s
}

// When names a frame for a message. Frame n is the nth tick.
func (s Script) When(frame int64) string {
	if frame > s.Frames {
		return "the end"
	}
	return fmt.Sprintf("frame %d (%s)", frame, Duration(frame*s.StepMs))
}
