package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/caliber/caliber/internal/base/step"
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
	code    []byte
}

// events play on from a save, and then start from it again and save before play can wear a value down.
func (t trial) events(save string) []string {
	return []string{t.start.Relaunch("", save).Events, scenario.Load(save), fmt.Sprintf("start %d 0 %[1]d\nsave %[1]d\n", t.start.Start)}
}

// An outcome is all that came of those events.
type outcome struct {
	saves  []string
	seen   uint32
	failed bool
}

func (t trial) play(save string) outcome {
	saves, seen, err := t.session.Saves(t.events(save)...)
	return outcome{saves, seen, err != nil}
}

// isKept returns a test for a field that is copied to the next save, and has not been replaced. It
// may be optional, or a record's key. A new field beside it has replaced it if the core fills that
// in on starting, or if the code has only the new name.
func (t trial) isKept(usual outcome) func(shape.Retirement) bool {
	var onStarting shape.Current
	if len(usual.saves) > 0 {
		onStarting.Add(usual.saves[len(usual.saves)-1])
	}
	inCode := map[string]bool{}
	for _, word := range wordsOf(string(t.code)) {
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
func (t trial) uses(field shape.Field, usual outcome) bool {
	differs := func(other outcome) bool {
		return other.seen != usual.seen || other.failed != usual.failed ||
			!slices.EqualFunc(other.saves, usual.saves, func(a, b string) bool { return a == b || field.Remove(a) == field.Remove(b) })
	}
	return differs(t.play(field.Alter(t.old))) || differs(t.play(field.Remove(t.old)))
}

// looksFor reports whether the core asks for the field by name, as a migration does even when
// the value changes nothing. Once the field is removed, each such read reaches Object.prototype.
// So does a read of that name on another object, but that one does with the field in place too.
func (t trial) looksFor(ctx context.Context, p *project.Project, job *step.Job, field shape.Field) (bool, error) {
	const found = "caliber: the field was read"
	name, _ := json.Marshal(field.Name())
	code := fmt.Appendf(slices.Clip(t.code), `
;Object.defineProperty(Object.prototype, %s, {
  get() { console.log(%q); },
  set(value) { Object.defineProperty(this, %[1]s, { value, writable: true, enumerable: true, configurable: true }); },
});`, name, found)
	engine, err := nodeWith(ctx, p, job, "replay/lost", code)
	if err != nil {
		return false, err
	}
	session := engine.Open(ctx)
	defer session.Close()
	reads := func(save string) (count int) {
		trace := session.Play(t.events(save)...)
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
