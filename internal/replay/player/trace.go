package player

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash"
	"hash/crc32"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/caliber/caliber/internal/engine/host"
)

// Trace follows one script, a frame at a time, in constant memory.
type Trace struct {
	// Frame counts from 1. After the last frame comes one more stop, for what
	// happens after the last tick: the final save.
	Frame int64
	// Scene is the scene as JSON.
	Scene string
	// Events are the haptics, saves, hours, calls and effects since the last stop.
	Events []Event
	// Logs are the last lines that the core logged.
	Logs []string
	// AllLogs puts each logged line among the Events too.
	AllLogs bool
	// Stats are set at the end, by QuickJS only.
	Stats Stats

	session *Session
	screen  screen
	hash    hash.Hash64
	seen    uint32 // a checksum of what a wearer sees and feels, which is all but the saves
	calls   int
	// These spare work for a script of which only the hash, or only seen, is used.
	onlyHashesSaves, onlySees bool
	cut                       bool // the engine died, with frames perhaps unwritten
	ended                     bool
	err                       error
}

// Event is something that happened between two frames.
type Event struct{ Kind, Text string }

// Stats are the costs of a replay. See px_replay_stats.
type Stats struct {
	MeanMs    float64 `json:"meanMs"`
	P95Ms     float64 `json:"p95Ms"`
	StartMs   float64 `json:"startMs"`
	CallMs    float64 `json:"callMs,omitempty"` // the slowest call of the API
	LongestMs float64 `json:"longestMs"`
	Longest   string  `json:"longest"` // such as "a save"
	// CalibrationMs is the time of the fixed workload, if the engine is timed.
	CalibrationMs float64   `json:"calibrationMs"`
	PeakHeap      int64     `json:"peakHeap"`
	PeakStack     int64     `json:"peakStack"`
	SliceFrames   int64     `json:"sliceFrames"`
	SliceMs       []float64 `json:"sliceMs"`
}

func newTrace(s *Session) *Trace {
	return &Trace{session: s, screen: newScreen(s.engine.Limits.Width, s.engine.Limits.Height), hash: fnv.New64a()}
}

// Next moves to the next stop. It returns false at the end, or on an error.
func (t *Trace) Next() bool {
	if t.ended || t.err != nil {
		return false
	}
	t.Frame++
	return t.read(func() bool { return false })
}

// Save makes a core that is waiting for events save at the given time, and returns the text.
func (t *Trace) Save(now int64) (save string, ok bool) {
	t.Feed(fmt.Sprintf("save %d\n", now))
	if t.err != nil || !t.read(func() bool { return len(t.Events) > 0 && t.Events[len(t.Events)-1].Kind == "save" }) {
		return "", false
	}
	return t.Events[len(t.Events)-1].Text, true
}

// exitHung is the status by which pxrun says that it hung. It judges that by its own
// processor time, so the watchdog and its clock stay out of it.
const exitHung = 3

// read follows the trace to its next stop, or until it has enough.
func (t *Trace) read(hasEnough func() bool) bool {
	s := t.session
	cmd, isPxrun := s.cmd, s.engine.Name == QuickJSName
	if !isPxrun {
		s.waiting.Add(1)
		defer s.waiting.Add(1)
	}
	t.Events = t.Events[:0]
	for line := s.readLine(); line != nil; line = s.readLine() {
		if stop := t.apply(line); t.err != nil {
			s.Close()
			return false
		} else if stop || hasEnough() {
			return true
		}
	}
	if t.err, t.cut = s.died(), true; isPxrun && cmd.ProcessState.ExitCode() == exitHung {
		t.err = s.engine.hang("")
	}
	return false
}

// Err returns why the trace ended early: a Thrown if the fault is the core's.
func (t *Trace) Err() error { return t.err }

// Hash returns the running hash of the trace.
func (t *Trace) Hash() uint64 { return t.hash.Sum64() }

const (
	keptLogs = 10
	// maxEvents stops a haptic in an endless loop from filling memory.
	maxEvents = 200_000
)

func (t *Trace) apply(line []byte) (stop bool) {
	kind, rest, _ := bytes.Cut(line[:len(line)-1], []byte(" "))
	switch string(kind) {
	case "log":
		t.Logs = append(t.Logs[max(0, len(t.Logs)-keptLogs+1):], unescape(rest))
		if t.AllLogs && len(t.Events) < maxEvents/2 {
			t.Events = append(t.Events, Event{"log", t.Logs[len(t.Logs)-1]})
		}
		return false
	case "error":
		t.err = host.Thrown(unescape(rest))
		return true
	case "done":
		t.ended, t.err = true, json.Unmarshal(rest, &t.Stats)
		return true

	case "frame":
		stop = true
	case "scene":
		t.Scene = unescape(rest)
	case "call", "haptic", "save", "hour", "effect", "result", "threw":
		if string(kind) == "call" {
			t.calls++
		} else if string(kind) == "save" && t.onlyHashesSaves {
			rest = nil
		}
		if t.Events = append(t.Events, Event{string(kind), unescape(rest)}); len(t.Events) > maxEvents {
			t.err = host.Thrown(fmt.Sprintf("over %d haptics and effects in one frame; look for an endless loop", maxEvents))
		}
	case "layers":
		count, err := strconv.Atoi(string(rest))
		if err != nil || count < 0 || count > maxLayers {
			return t.malformed(line)
		}
		t.screen.layers = count
	case "pixels":
		number, digits, _ := bytes.Cut(rest, []byte(" "))
		start, err := strconv.Atoi(string(number))
		if err != nil || !t.screen.set(start, digits) {
			return t.malformed(line)
		}
	default:
		return t.malformed(line)
	}
	if !t.onlySees {
		t.hash.Write(line)
	}
	if string(kind) != "save" {
		t.seen = crc32.Update(t.seen, crc32.IEEETable, line)
	}
	return stop
}

func (t *Trace) malformed(line []byte) bool {
	t.err = fmt.Errorf("%s wrote something that is not a trace: %.80q", t.session.engine.Name, line)
	return true
}

// unescape makes one copy, since a save may be tens of megabytes.
func unescape(text []byte) string {
	var plain strings.Builder
	plain.Grow(len(text))
	for {
		before, after, found := bytes.Cut(text, []byte(`\`))
		if plain.Write(before); !found || len(after) == 0 {
			return plain.String()
		}
		if text = after[1:]; after[0] == 'n' {
			plain.WriteByte('\n')
		} else {
			plain.WriteByte(after[0])
		}
	}
}
