package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
	"github.com/caliber/caliber/internal/replay/shape"
)

// A trial starts a core from variants of an old save, to see what it does with a field.
type trial struct {
	start   scenario.Script
	old     string
	session *player.Session
	// glance saves at once, before play can wear a value down. It settles most fields, and at the
	// least cost. playOn makes the scenarios' presses and calls.
	glance, playOn probe
}

// A probe is one way to play from a save.
type probe struct {
	events func(save string) string
	usual  func() outcome // from the old save as it is
}

// An outcome is all that came of a probe.
type outcome struct {
	saves  []string
	seen   uint32
	failed bool
}

func newTrial(session *player.Session, start scenario.Script, old string) trial {
	t := trial{start: start, old: old, session: session}
	t.glance = t.newProbe(func(save string) string {
		return scenario.Load(save) + fmt.Sprintf("zone 0 %s\nstart %d 0 %[2]d\nsave %[2]d\n", start.Zone, start.Start)
	})
	t.playOn = t.newProbe(func(save string) string { return start.Relaunch("", save).Events })
	return t
}

func (t trial) newProbe(events func(save string) string) probe {
	return probe{events, sync.OnceValue(func() outcome { return t.play(events(t.old)) })}
}

func (t trial) play(events string) outcome {
	saves, seen, err := t.session.Saves(events)
	return outcome{saves, seen, err != nil}
}

// isKept returns a test for a field that is copied to the next save, and has not been replaced. It
// may be optional, or a record's key. A new field beside it has replaced it if the core fills that
// in on starting, or if the code has only the new name.
func (t trial) isKept(code []byte) func(shape.Retirement) bool {
	var onStarting shape.Current
	for _, save := range t.glance.usual().saves {
		onStarting.Add(save)
	}
	inCode := map[string]bool{}
	for _, word := range wordsOf(string(code)) {
		inCode[word] = true
	}
	isNamed := func(f shape.Field) bool {
		return !slices.ContainsFunc(wordsOf(strconv.QuoteToASCII(f.Name())), func(word string) bool { return !inCode[word] })
	}
	return func(r shape.Retirement) bool {
		isUnnamed := !isNamed(r.Field)
		return onStarting.Has(r.Field) && !slices.ContainsFunc(r.Successors, func(f shape.Field) bool {
			return f.IsBeside(r.Field) && (onStarting.Has(f) || isUnnamed && isNamed(f))
		})
	}
}

// wordsOf splits code in which all but ASCII is escaped, as it is in a bundle.
func wordsOf(code string) []string {
	words := strings.FieldsFunc(code, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '\\' })
	for i, word := range words {
		if strings.Contains(word, `\u`) {
			words[i] = strings.ToLower(word) // esbuild writes its escapes in capitals, and Go does not
		}
	}
	return words
}

// uses reports whether the core does anything else with another value in the field, or none.
func (t trial) uses(field shape.Field) bool {
	sameSave := func(a, b string) bool { return a == b || field.Remove(a) == field.Remove(b) }
	for _, probe := range []probe{t.glance, t.playOn} {
		for _, vary := range []func(string) string{field.Alter, field.Remove} {
			usual, other := probe.usual(), t.play(probe.events(vary(t.old)))
			if other.seen != usual.seen || other.failed != usual.failed || !slices.EqualFunc(other.saves, usual.saves, sameSave) {
				return true
			}
		}
	}
	return false
}

// looksFor reports whether the core asks for the field by name, as a migration does even when
// the value changes nothing. Once the field is removed, each such read reaches Object.prototype.
// So does a read of that name on another object, but that one does with the field in place too.
func (t trial) looksFor(ctx context.Context, p *project.Project, job *step.Job, field shape.Field) (bool, error) {
	const found = "caliber: the field was read"
	name, _ := json.Marshal(field.Name())
	code := fmt.Appendf(slices.Clip(core.Bundle(p).Value(job).Code), `
;Object.defineProperty(Object.prototype, %s, {
  get() { console.log(%q); },
  set(value) { Object.defineProperty(this, %[1]s, { value, writable: true, enumerable: true, configurable: true }); },
});`, name, found)
	engine, err := nodeWith(ctx, p, job, "replay/lost/"+fsx.Digest([]byte(t.start.File))[:8], code)
	if err != nil {
		return false, err
	}
	session := engine.Open(ctx)
	defer session.Close()
	reads := func(save string) (count int) {
		trace := session.Play(t.playOn.events(save))
		trace.AllLogs = true
		for more := true; more; { // a frame that fails has events too
			more = trace.Next()
			for _, event := range trace.Events {
				if event == (player.Event{Kind: "log", Text: found}) {
					count++
				}
			}
		}
		return count
	}
	return reads(field.Remove(t.old)) != reads(t.old), nil
}
