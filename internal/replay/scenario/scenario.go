// Package scenario reads a scripted run, and flattens it into the events that
// every engine plays.
package scenario

import (
	"cmp"
	"math"
	"path"
	"slices"
	"time"
	_ "time/tzdata" // zones must load on a machine that has no database
	"unicode"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/tomlfile"
)

// Scenario is a scripted run. Each doc tag is the key's description for users.
type Scenario struct {
	Seed     int64    `toml:"seed" doc:"Seeds Math.random: 0 to 4294967295."`
	Timezone string   `toml:"timezone" doc:"An IANA zone, such as Asia/Seoul."`
	Start    Start    `toml:"start" doc:"The wall clock at the start: in that zone, or with an offset."`
	Duration Duration `toml:"duration" doc:"How long the app runs, not counting skips."`
	Step     Duration `toml:"step" doc:"The time between frames."`
	Saved    string   `toml:"saved" doc:"A file that holds the save for the first start, by its path from this one."`
	Inputs   []Input  `toml:"input" doc:"What happens during the run."`

	// Save is the text of Saved, which the caller of Parse reads.
	Save    *string
	SavedAt diag.Position
	// CallsMayRefuse is for play that nobody wrote. Any call may return or throw, but
	// only one that Throws may throw a TypeError or a ReferenceError.
	CallsMayRefuse bool
}

// MaxFrames is 38 days at 33 ms a frame.
const MaxFrames = 100_000_000

// The wall clock stays within these years.
const firstYear, lastYear = 1970, 2199

// DefaultStep is the time between frames on a watch.
const DefaultStep = 33

const unset = Duration(-1)

type key = tomlfile.Key

// Parse reads a scenario file. Its inputs come back in order of time.
func Parse(name string, data []byte) (*Scenario, error) {
	s := &Scenario{
		Timezone: "UTC", Duration: unset, Step: DefaultStep,
		Start: Start{Time: time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC), local: true},
	}
	f, err := tomlfile.Decode(name, data, s)
	if err != nil {
		return nil, err
	}
	if s.Seed < 0 || s.Seed > math.MaxUint32 {
		f.Problem(key{"seed"}, "choose one from 0 to 4294967295", "the seed does not fit in 32 bits")
	}
	if s.Saved != "" {
		s.SavedAt = f.At(key{"saved"})
	}
	s.checkLength(f)
	s.checkInputs(f)
	slices.SortStableFunc(s.Inputs, func(a, b Input) int { return cmp.Compare(a.At, b.At) })
	s.checkClock(f)
	if err := f.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Scenario) checkLength(f *tomlfile.File) {
	switch {
	case s.Duration == unset:
		f.Problem(key{"duration"}, `add duration = "60s" above the first [[input]]`, "duration is missing")
	case s.Step == 0:
		f.Problem(key{"step"}, `write step = "33ms"`, "the step must be at least 1ms")
	case s.Duration < s.Step:
		f.Problem(key{"duration"}, "make it at least one step", "the run is too short to have a frame")
	case s.Frames() > MaxFrames:
		f.Problem(key{"duration"}, "pass idle time with skip", "the run has %d frames, over the limit of %d", s.Frames(), MaxFrames)
	}
}

func (s *Scenario) checkClock(f *tomlfile.File) {
	zone, err := time.LoadLocation(s.Timezone)
	// Go also loads other files in the zone folder, which Node would take for UTC.
	if err != nil || s.Timezone == "Local" || s.Timezone == "" || !unicode.IsUpper(rune(s.Timezone[0])) || path.Clean(s.Timezone) != s.Timezone {
		f.Problem(key{"timezone"}, `use an IANA name, such as "Asia/Seoul" or "UTC"`, "unknown time zone %q", s.Timezone)
		return
	}
	if err := s.Start.resolve(zone); err != nil {
		f.Problem(key{"start"}, "add the offset that you mean, as in 2026-11-01T01:30:00-04:00", "%v", err)
	}
	if !s.InRange() {
		f.Problem(key{"start"}, "move the start, or skip less", "the clock must stay within the years %d to %d", firstYear, lastYear)
	}
}

// Frames returns the number of ticks.
func (s *Scenario) Frames() int64 { return int64(s.Duration / s.Step) }

// End returns the wall clock at the end.
func (s *Scenario) End() time.Time {
	end := s.Start.UnixMilli() + int64(s.Duration)
	for _, input := range s.Inputs {
		end += int64(input.Skip)
	}
	return time.UnixMilli(end)
}

// Span returns the earliest and the latest that the wall clock shows.
func (s *Scenario) Span() (earliest, latest time.Time) {
	start, end := s.Start.UnixMilli(), s.End().UnixMilli()
	low, high := min(start, end), max(start, end)
	for _, input := range s.Inputs {
		high = max(high, start+int64(input.At))
		start += int64(input.Skip)
		low, high = min(low, start+int64(input.At)), max(high, start+int64(input.At))
	}
	return time.UnixMilli(low), time.UnixMilli(high)
}

// InRange reports whether the wall clock stays within the years that a scenario
// may have.
func (s *Scenario) InRange() bool {
	earliest, latest := s.Span()
	return earliest.UTC().Year() >= firstYear && latest.UTC().Year() <= lastYear
}
