package moved

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/caliber/caliber/internal/replay/golden"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
)

// Change is how a run differs from its golden.
type Change struct {
	player.Mismatch
	// When says where it begins, as in "at frame 7 (231ms)".
	When string
	// Notes are the rest in words, a line each.
	Notes []string
}

// Explain returns how a run has moved from a golden, or nil if they hold the same.
func (f Finder) Explain(ctx context.Context, script scenario.Script, recorded, actual player.Recording) *Change {
	difference := golden.Compare(recorded, actual)
	if difference == nil {
		return nil
	}
	c := &Change{Mismatch: player.Mismatch{Scenario: script.File, Sides: [2]string{"golden", "now"}, Difference: *difference}}
	if recorded.Frames != actual.Frames {
		c.When, c.Notes = "in length", c.Details
		return c
	}
	if !player.SameInputs(recorded.Calls, actual.Calls) {
		c.When, c.Notes = "with an edit to the scenario's calls", c.Details
	} else if err := f.replay(ctx, c, script, recorded, actual); err != nil {
		c.estimate(script, recorded, err)
	}
	c.addCalls(script, player.CompareCalls(recorded.Calls, actual.Calls))
	return c
}

// addCalls lists the changed calls and effects that the notes do not have yet.
func (c *Change) addCalls(script scenario.Script, calls []player.CallChange) {
	const most = 10
	if len(calls) > 0 && calls[0].Frame <= c.Frame {
		calls = calls[1:]
	}
	for _, call := range calls[:min(len(calls), most)] {
		c.Notes = append(c.Notes, "at "+script.When(call.Frame)+", "+strings.Join(call.Details, "; "))
	}
	if len(calls) > most {
		c.Notes = append(c.Notes, fmt.Sprintf("and %d more of the calls and effects", len(calls)-most))
	}
}

// replay fills in a change from both cores' frames.
func (f Finder) replay(ctx context.Context, c *Change, script scenario.Script, recorded, actual player.Recording) error {
	before, err := f.earlier(ctx, script, recorded)
	if err != nil {
		return err
	}
	now, err := f.Now()
	if err != nil {
		return err
	}
	found, err := contrast(ctx, before, now, script, f.MaxBytes)
	if err != nil || len(found.Moments) == 0 {
		return cmp.Or(err, errors.New("its hash is right, so the golden itself was changed"))
	}
	c.Difference, c.Contrast = found.Moments[0].Difference, found
	c.When = "at " + script.When(c.Frame)
	if found.Frames > 0 {
		c.Notes = slices.Concat(c.Details, []string{describeSpans(found, script.Frames)})
	}
	// State often parts long before anything shows.
	if hidden, _ := player.Diverge(ctx, before, now, script); hidden != nil && hidden.Frame < c.Frame {
		c.Notes = append(c.Notes, "the state differs from "+script.When(hidden.Frame)+" on, first in "+strings.Join(hidden.Details, "; "))
	}
	if c.Notes = append(c.Notes, golden.CompareTotals(recorded, actual)...); len(c.Notes) == 0 {
		c.Notes = c.Details
	}
	return nil
}

func describeSpans(c *player.Contrast, of int64) string {
	var spans []string
	left := c.Frames
	for _, span := range c.Spans {
		if left -= span[1] - span[0] + 1; span[0] == span[1] {
			spans = append(spans, strconv.FormatInt(span[0], 10))
		} else {
			spans = append(spans, fmt.Sprintf("%d to %d", span[0], span[1]))
		}
	}
	if left > 0 {
		spans = append(spans, fmt.Sprintf("and %d later", left))
	}
	return fmt.Sprintf("the frames that differ, %d of %d: %s", c.Frames, of, strings.Join(spans, ", "))
}

// estimate fills in a change from the golden's checkpoints alone.
func (c *Change) estimate(script scenario.Script, recorded player.Recording, why error) {
	c.Since = new(int64)
	from := "the start"
	for _, checkpoint := range recorded.Checkpoints {
		if checkpoint.Frame < c.Frame {
			*c.Since, from = checkpoint.Frame, "the checkpoint at "+script.When(checkpoint.Frame)
		}
	}
	c.When = "by " + script.When(c.Frame)
	c.Notes = slices.Concat(c.Details, []string{
		fmt.Sprintf("the change begins between %s and %s", from, script.When(c.Frame)),
		"the exact frame is not known: " + why.Error(),
	})
}

// Markdown returns the change for a pull request. What comes from the core is in a code
// block, so it stays text.
func (c *Change) Markdown() string {
	text := fmt.Sprintf("%s moved %s (before ≠ after):\n\n", Code(c.Scenario), c.When)
	for _, note := range c.Notes {
		text += "    " + strings.ReplaceAll(note, "\n", `\n`) + "\n"
	}
	return text + "\n"
}

// Code returns a name as Markdown's inline code.
func Code(name string) string {
	fence := "`"
	for strings.Contains(name, fence) {
		fence += "`"
	}
	if name = strings.ReplaceAll(name, "\n", " "); len(fence) > 1 {
		name = " " + name + " "
	}
	return fence + name + fence
}
