package loss

import (
	"fmt"
	"slices"
	"sync"

	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
	"github.com/caliber/caliber/internal/replay/shape"
)

// A trial starts a core from variants of one save.
type trial struct {
	session *player.Session
	code    []byte
	save    shape.Save
	// The first probe is a glance, which settles most fields at the least cost.
	probes []probe
	fresh  func() outcome // of that glance, with no save
}

// A probe is one way to play from a save.
type probe struct {
	events func(save string) string
	usual  func() outcome // from the save as it is
}

// glance starts and saves at once, before play can wear a value down. With "" it loads no save.
func glance(zone string, at int64) func(save string) string {
	return func(save string) string {
		events := fmt.Sprintf("zone 0 %s\nstart %d 0 %[2]d\nsave %[2]d\n", zone, at)
		if save == "" {
			return events
		}
		return scenario.Load(save) + events
	}
}

func newTrial(session *player.Session, code []byte, save shape.Save, glance func(string) string) *trial {
	t := &trial{session: session, code: code, save: save}
	t.fresh = sync.OnceValue(func() outcome { return t.play(glance("")) })
	t.addProbe(glance)
	return t
}

func (t *trial) addProbe(events func(save string) string) {
	t.probes = append(t.probes, probe{events, sync.OnceValue(func() outcome { return t.play(events(t.save.Text)) })})
}

func (t *trial) usual() outcome { return t.probes[0].usual() }

func (t *trial) isDiscarded() bool { return t.usual().equals(t.fresh(), nil) }

// ignores reports whether the core does the same with other values in the field. For a field
// that is gone, being copied to the next save is not enough.
func (t *trial) ignores(field shape.Field, isGone bool) bool {
	var besides shape.Field
	if isGone {
		besides = field
	}
	// A variant that the core refuses says only that it validates the field.
	var accepted []string
	for variant := range variants(t.save, field, t.code) {
		switch other := t.play(t.probes[0].events(variant)); {
		case other.equals(t.usual(), besides):
			accepted = append(accepted, variant)
		case !other.failed && !other.equals(t.fresh(), nil):
			return false
		}
	}
	for _, probe := range t.probes[1:] {
		for _, variant := range accepted {
			if !t.play(probe.events(variant)).equals(probe.usual(), besides) {
				return false
			}
		}
	}
	return accepted != nil
}

// An outcome is all that came of a probe.
type outcome struct {
	saves  []string
	seen   uint32
	failed bool
}

func (t *trial) play(events string) outcome {
	saves, seen, err := t.session.Saves(events)
	return outcome{saves, seen, err != nil}
}

func (o outcome) save() string {
	if o.saves == nil {
		return ""
	}
	return o.saves[0]
}

// equals leaves one field of the saves out of account, unless that is nil.
func (o outcome) equals(other outcome, besides shape.Field) bool {
	blank := func(save string) string { return shape.Read(save).Replace(besides, func(string) string { return "" }) }
	return o.seen == other.seen && o.failed == other.failed &&
		slices.EqualFunc(o.saves, other.saves, func(a, b string) bool { return a == b || besides != nil && blank(a) == blank(b) })
}
