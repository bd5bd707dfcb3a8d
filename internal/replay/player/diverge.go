package player

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/caliber/caliber/internal/replay/scenario"
)

// Difference is where two runs of a script part.
type Difference struct {
	Frame    int64      `json:"frame"`
	Details  []string   `json:"details"` // each of the form "WHAT: EXPECTED ≠ ACTUAL"
	Expected Checkpoint `json:"expected,omitzero"`
	Actual   Checkpoint `json:"actual,omitzero"`
}

// Mismatch is a Difference as the report holds it.
type Mismatch struct {
	Scenario string    `json:"scenario"`
	Sides    [2]string `json:"sides"` // the names of the expected and the actual
	Difference
	// Since is the checkpoint after which the difference begins, if only a golden tells of it.
	Since *int64 `json:"since,omitempty"`
	// Contrast is set in its place if both sides could be played.
	Contrast *Contrast `json:"contrast,omitempty"`
}

// Contrast is all that differs between two runs of a script.
type Contrast struct {
	Frames int64 `json:"frames"` // how many differ; the end is none
	// Spans are the first of those frames, as runs from one to another.
	Spans [][2]int64 `json:"spans"`
	// Moments are some or all of the differences, in order.
	Moments    []Moment `json:"moments"`
	AllMoments int      `json:"allMoments"`
}

// Moment is a difference that stays the same from its frame to Last.
type Moment struct {
	Difference
	Last int64 `json:"last"`
	// Calls are each side's calls and effects.
	Calls [2][]Call `json:"calls"`
}

// Diverge plays a script on two engines in step, and returns the first frame at
// which they differ, or nil. State often differs long before the picture does,
// so it looks again with a save after every frame.
func Diverge(ctx context.Context, expected, actual Engine, script scenario.Script) (*Difference, error) {
	seen, err := lockstep(ctx, side{expected, script.Events}, side{actual, script.Events}, script.Frames+1, (*Trace).Hash)
	if seen == nil {
		return nil, err
	}
	// A core need not be able to save at every frame, or to do so quickly, so
	// errors prove nothing.
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	audited := "audit 0\n" + script.Events
	if hidden, _ := lockstep(ctx, side{expected, audited}, side{actual, audited}, seen.Frame-1, (*Trace).Hash); hidden != nil {
		return hidden, nil
	}
	return seen, nil
}

// DivergeBySaving returns the first frame at which extra saves change what a wearer
// sees, or nil.
func DivergeBySaving(ctx context.Context, engine Engine, script scenario.Script) (*Difference, error) {
	return lockstep(ctx, side{engine, script.Events}, side{engine, script.WithExtraSaves().Events}, script.Frames+1, func(t *Trace) uint64 { return uint64(t.seen) })
}

type side struct {
	engine Engine
	events string
}

func lockstep(ctx context.Context, expected, actual side, lastFrame int64, hash func(*Trace) uint64) (*Difference, error) {
	left, right := expected.engine.Open(ctx), actual.engine.Open(ctx)
	defer left.Close()
	defer right.Close()
	a, b := left.Play(expected.events), right.Play(actual.events)
	for a.Frame < lastFrame && a.Next() && b.Next() {
		if hash(a) != hash(b) {
			return new(DifferenceAt(a, b)), nil
		}
	}
	return nil, cmp.Or(a.Err(), b.Err())
}

// DifferenceAt describes the stop at which two traces stand.
func DifferenceAt(a, b *Trace) Difference {
	d := Difference{Frame: a.Frame}
	if calls := CompareCalls(a.Calls(), b.Calls()); calls != nil {
		d.Details = calls[0].Details
	}
	d.Details = append(d.Details, compareEvents(a.Events, b.Events)...)
	if !a.ended { // the end has no picture of its own
		expected, actual := a.Checkpoint(), b.Checkpoint()
		row := firstRowThatDiffers(expected, actual)
		d.Expected, d.Actual, d.Details = a.band(row), b.band(row), append(d.Details, CompareFrames(expected, actual)...)
	}
	return d
}

func firstRowThatDiffers(a, b Checkpoint) int {
	for i := range min(len(a.Layers), len(b.Layers)) {
		rows, others := append(a.Layers[i], ""), append(b.Layers[i], "")
		for y := range max(len(rows), len(others)) {
			if rows[min(y, len(rows)-1)] != others[min(y, len(others)-1)] {
				return y
			}
		}
	}
	return 0
}

// Picture returns a checksum of the layers and the scene.
func (t *Trace) Picture() uint32 {
	sum := crc32.ChecksumIEEE([]byte(t.Scene))
	for _, layer := range t.screen.digits[:t.screen.layers] {
		// A block that was never drawn has 0 where a cleared one has '0'.
		digits := slices.Clone(layer)
		for i := range digits {
			digits[i] |= '0'
		}
		sum = crc32.Update(sum, crc32.IEEETable, digits)
	}
	return sum
}

func compareEvents(expected, actual []Event) (details []string) {
	texts := func(events []Event, kind string) (texts []string) {
		for _, event := range events {
			if event.Kind == kind {
				texts = append(texts, event.Text)
			}
		}
		return texts
	}
	a, b := texts(expected, "save"), texts(actual, "save")
	for i := 0; i < min(len(a), len(b)) && details == nil; i++ {
		details = CompareText("save", a[i], b[i])
	}
	if a, b := texts(expected, "haptic"), texts(actual, "haptic"); !slices.Equal(a, b) {
		details = append(details, fmt.Sprintf("haptics: [%.200s] ≠ [%.200s]", strings.Join(a, " "), strings.Join(b, " ")))
	}
	return details
}
