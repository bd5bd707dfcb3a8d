package loss

import (
	"slices"
	"sync"

	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/shape"
)

// A trial starts a core from variants of one save.
type trial struct {
	session *player.Session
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

func newTrial(session *player.Session, save shape.Save, at Moment) *trial {
	t := &trial{session: session, save: save}
	t.fresh = sync.OnceValue(func() outcome { return t.play(at.glance("")) })
	t.addProbe(at.glance)
	return t
}

func (t *trial) addProbe(events func(save string) string) {
	t.probes = append(t.probes, probe{events, sync.OnceValue(func() outcome { return t.play(events(t.save.Text)) })})
}

func (t *trial) usual() outcome { return t.probes[0].usual() }

// A verdict is what a core does with a field.
type verdict int

const (
	used verdict = iota
	ignored
	refused // it accepts no other value, as with a version or a checksum
)

// try gives a field other values, among them those words. If there is a filter, saves are
// compared through it.
func (t *trial) try(field shape.Field, words func() []string, filter func(save string) string) verdict {
	var accepted []string
	for variant := range variants(t.save, field, words) {
		switch other := t.play(t.probes[0].events(variant)); {
		case other.equals(t.usual(), filter):
			accepted = append(accepted, variant)
		case !other.failed && !other.equals(t.fresh(), nil):
			return used
		}
	}
	if accepted == nil {
		return refused
	}
	const mostToPlayOn = 3
	for _, probe := range t.probes[1:] {
		for _, variant := range accepted[:min(len(accepted), mostToPlayOn)] {
			if !t.play(probe.events(variant)).equals(probe.usual(), filter) {
				return used
			}
		}
	}
	return ignored
}

func (t *trial) ignoresAll() bool {
	fields := t.save.Fields()
	return !slices.ContainsFunc(fields[:min(len(fields), maxTrials)], func(field shape.Field) bool { return t.try(field, nil, nil) != ignored })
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

func (o outcome) equals(other outcome, filter func(save string) string) bool {
	return o.seen == other.seen && o.failed == other.failed &&
		slices.EqualFunc(o.saves, other.saves, func(a, b string) bool { return a == b || filter != nil && filter(a) == filter(b) })
}
