// Package loss finds the values of an old save that a core loses. That takes no crash:
// `state.power ?? 0` starts well from a save that has energy. So the core is started from
// the save with other values in a field, to see whether it does anything else.
package loss

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
	"github.com/caliber/caliber/internal/replay/shape"
)

const (
	maxTrials = 1000
	maxLost   = 20 // the rest wait for the next run
)

// Core is what is known of today's core.
type Core struct {
	Code    []byte       // its bundle
	Saves   []shape.Save // the final saves of the scenarios that start from none
	Ends    []int64      // the times at which the scenarios end
	Dropped shape.Set    // the fields that it loses on purpose
}

// Find returns an error for each field that is lost on starting from a save. The session
// plays the core, and start is the script that starts it from that save.
func (c Core) Find(session *player.Session, start scenario.Script, text string) error {
	at, old := diag.Position{File: start.File}, shape.Read(text)
	t := newTrial(session, c.Code, old, glance(start.Zone, start.Start))
	t.addProbe(func(save string) string { return start.Relaunch("", save).Events })
	for _, end := range c.Ends { // a count for today matters only on the day on which it was saved
		t.addProbe(glance(start.Zone, end))
	}

	next := shape.Read(t.usual().save())
	gone, added := shape.Changes(old, append(slices.Clip(c.Saves), shape.Read(t.fresh().save())))
	doubtful := slices.DeleteFunc(old.Fields(), func(field shape.Field) bool {
		if gone.Has(field) {
			return c.Dropped.Has(field) || added == nil // nothing has taken its place
		}
		return c.Dropped.Has(field) || slices.Equal(old.Values(field), next.Values(field))
	})
	if len(doubtful) > maxTrials {
		return diag.Diagnostic{
			Name: "save", Position: at,
			Message: fmt.Sprintf("%d of this save's fields have changed, such as %s, and the limit is %d", len(doubtful), doubtful[0], maxTrials),
			Fix:     "if they are the keys of a record, delete all but a few of them from this file",
		}
	}

	var lost []diag.Diagnostic
	for _, field := range doubtful {
		isGone := gone.Has(field)
		if len(lost) == maxLost || !t.ignores(field, isGone) || !isGone && c.forgets(session, start, field) {
			continue
		}
		lost = append(lost, describe(at, field, isGone, added))
	}
	// Other text has no fields to vary, so it is lost only as a whole.
	isText := text != "" && !json.Valid([]byte(text))
	if t.isDiscarded() && (lost != nil || isText && next.Text != text) {
		return diag.Diagnostic{
			Name: "save", Position: at, Message: "the core discards this save, and starts as if there were none",
			Fix: "migrate it in createCore, or delete this file if no user has a save like it",
		}
	}
	return diag.Join(lost)
}

// forgets reports whether the core also ignores the field in a save of its own, once that
// is old. Such a field is not meant to last, like the time of saving or an open menu.
func (c Core) forgets(session *player.Session, start scenario.Script, field shape.Field) bool {
	const longAfter = 400 * 24 * 3600 * 1000
	i := slices.IndexFunc(c.Saves, func(own shape.Save) bool { return own.Values(field) != nil })
	return i >= 0 && newTrial(session, c.Code, c.Saves[i], glance(start.Zone, slices.Max(c.Ends)+longAfter)).ignores(field, false)
}

func describe(at diag.Position, field shape.Field, isGone bool, added []string) diag.Diagnostic {
	const most = 5
	d := diag.Diagnostic{
		Name: "save", Position: at, Message: fmt.Sprintf("the core ignores this save's %s, so its value is lost", field),
		Fix: fmt.Sprintf("migrate it in createCore, or add %q to dropped_fields under [core] in caliber.toml", field),
	}
	if isGone {
		d.Notes = []string{
			"new saves have " + words.List(added[:min(len(added), most)]) + ", which this one lacks",
			"if the field is optional and still in use, add a scenario that sets it",
		}
	}
	return d
}
