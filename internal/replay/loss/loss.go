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
	Code    []byte    // its bundle
	Saves   []OwnSave // the final saves of the scenarios that start from none
	Dropped shape.Set // the fields whose values need not last
}

// An OwnSave is one that today's core wrote.
type OwnSave struct {
	shape.Save
	At Moment
}

// Find returns an error for each field that is lost on starting from a save. The session
// plays the core, and start is the script that starts it from that save.
func (c Core) Find(session *player.Session, start scenario.Script, text string) error {
	at, old, now := diag.Position{File: start.File}, shape.Read(text), Moment{start.Zone, start.Start}
	t := newTrial(session, old, now)
	c.Saves = append(slices.Clip(c.Saves), OwnSave{shape.Read(t.fresh().save()), now})
	var current shape.Current
	for _, own := range c.Saves {
		current.Add(own.Save)
	}
	t.addProbe(func(save string) string { return start.Relaunch("", save).Events })
	for _, moment := range c.whenItMayMatter(start.Zone, text) {
		t.addProbe(moment.glance)
	}

	next := shape.Read(t.usual().save())
	gone, added := current.Gone(old), current.Added(old)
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
	lasting := map[string]bool{}
	for _, field := range doubtful {
		if len(lost) == maxLost {
			break
		} else if gone.Has(field) && t.try(field, wordsBeside(field.Name(), c.Code), withoutStale(current)) == ignored {
			lost = append(lost, describe(at, field, added))
		} else if !gone.Has(field) && c.lasts(session, field, lasting) && t.try(field, nil, nil) == ignored {
			lost = append(lost, describe(at, field, nil))
		}
	}
	// Text that is not JSON has no fields to vary, so it is lost only as a whole.
	hasChanged := len(doubtful) > 0 || text != "" && text != next.Text && !json.Valid([]byte(text))
	if t.usual().equals(t.fresh(), nil) && (lost != nil || hasChanged && t.ignoresAll()) {
		return diag.Diagnostic{
			Name: "save", Position: at, Message: "the core discards this save, and starts as if there were none",
			Fix: "migrate it in createCore, or delete this file if it holds nothing that a user would miss",
		}
	}
	return diag.Join(lost)
}

// lasts reports whether a field is meant to last. It is not if the core makes no use of it in a
// save of its own either, as with the time of saving or an open menu. Where those saves lack it,
// as after a change of type, what they have in its place stands for it.
func (c Core) lasts(session *player.Session, field shape.Field, known map[string]bool) bool {
	if lasts, isKnown := known[field.String()]; isKnown {
		return lasts
	} else if len(field) == 0 {
		return true
	}
	for _, own := range c.Saves {
		if inside := own.Fields(field...); inside != nil {
			t := newTrial(session, own.Save, own.At)
			known[field.String()] = slices.ContainsFunc(inside, func(f shape.Field) bool { return t.try(f, nil, nil) == used })
			return known[field.String()]
		}
	}
	return c.lasts(session, field[:len(field)-1], known)
}

// withoutStale blanks the fields that today's saves lack. A value that is only copied into one is not in use.
func withoutStale(current shape.Current) func(string) string {
	return func(text string) string {
		save := shape.Read(text)
		stale := current.Gone(save)
		return save.Replace(func(string) string { return "" }, slices.DeleteFunc(save.Fields(), func(f shape.Field) bool { return !stale.Has(f) })...)
	}
}

func describe(at diag.Position, field shape.Field, added []string) diag.Diagnostic {
	const most = 5
	d := diag.Diagnostic{
		Name: "save", Position: at, Message: fmt.Sprintf("the core ignores this save's %s, so its value is lost", field),
		Fix: fmt.Sprintf("migrate it in createCore, or if it need not last, add %q to dropped_fields under [core] in caliber.toml", field),
	}
	if added != nil {
		d.Notes = []string{
			"new saves have " + words.List(added[:min(len(added), most)]) + ", which this one lacks",
			"if it is kept in an optional field, add a scenario that sets that",
		}
	}
	return d
}
