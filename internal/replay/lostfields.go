package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
	"github.com/caliber/caliber/internal/replay/shape"
)

// maxRetired bounds the replays for one old save.
const maxRetired = 50

// currentShape is that of the saves that the core writes now.
func currentShape(p *project.Project, job *step.Job) (current shape.Current) {
	for i, script := range Scenarios(p).Value(job) {
		if script.SavedFile == "" { // any other may carry old fields along
			current.Add(OnNode(p).Value(job)[i].Recording.Save)
		}
	}
	return current
}

// lostFields names each field of an old save that seems to have been renamed, and whose value
// the core ignores. That needs no crash: `state.power ?? 0` starts well from a save with energy.
func lostFields(ctx context.Context, p *project.Project, job *step.Job, current shape.Current, start scenario.Script) error {
	data, err := job.ReadFile(p.Path(start.File), maxSaveSize)
	if err != nil {
		return err
	}
	old, _ := decodeSave(start.File, data) // it has been started from
	retired := slices.DeleteFunc(current.Retired(old), func(r shape.Retirement) bool {
		return slices.ContainsFunc(p.Core.DroppedFields, r.Field.IsWithin)
	})
	if len(retired) == 0 {
		return nil
	}
	engine, err := QuickJS(p, job)
	if err != nil {
		return err
	}
	t := trial{start: start, old: old, session: engine.Open(ctx), code: core.Bundle(p).Value(job).Code}
	defer t.session.Close()

	var lost []diag.Diagnostic
	for _, r := range retired[:min(len(retired), maxRetired)] {
		if t.uses(r) {
			continue
		} else if isRead, err := t.looksFor(ctx, p, job, r.Field); err != nil {
			return err
		} else if !isRead {
			lost = append(lost, describeLoss(start.File, r))
		}
	}
	return cmp.Or(ctx.Err(), diag.Join(lost))
}

func describeLoss(file string, r shape.Retirement) diag.Diagnostic {
	const most = 5
	var successors []string
	for _, field := range r.Successors[:min(len(r.Successors), most)] {
		successors = append(successors, field.String())
	}
	return diag.Diagnostic{
		Name: "save", Position: diag.Position{File: file},
		Message: fmt.Sprintf("the core ignores this save's %s, so its value is lost", r.Field),
		Notes:   []string{"new saves have " + words.List(successors) + ", which this one lacks"},
		Fix:     fmt.Sprintf("if it was renamed, migrate it in createCore; if not, add %q to dropped_fields under [core] in caliber.toml", r.Field),
	}
}

// A trial starts a core from variants of an old save.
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

// uses reports whether the core does anything else with another value in the field, or none.
func (t trial) uses(r shape.Retirement) bool {
	isCarried := false
	outcome := func(save string) string {
		saves, seen, err := t.session.Saves(t.events(save)...)
		for i, saved := range saves {
			saves[i] = r.Field.Remove(saved)
			isCarried = isCarried || saves[i] != r.Field.Alter(saved)
		}
		return fmt.Sprint(saves, seen, err == nil)
	}
	if usual := outcome(t.old); usual != outcome(r.Field.Alter(t.old)) || usual != outcome(r.Field.Remove(t.old)) {
		return true
	}
	// A field that is only copied to the next save may be optional, or a record's key. It is
	// neither if the code names a new field beside it, and does not name it.
	isReplaced := slices.ContainsFunc(r.Successors, func(f shape.Field) bool { return f.IsBeside(r.Field) && t.isNamed(f) })
	return isCarried && (t.isNamed(r.Field) || !isReplaced)
}

func (t trial) isNamed(field shape.Field) bool {
	name := regexp.QuoteMeta(strings.Trim(strconv.QuoteToASCII(field.Name()), `"`))
	if strings.Contains(name, `\u`) {
		name = "(?i:" + name + ")" // esbuild writes its escapes in capitals
	}
	return regexp.MustCompile(`\W` + name + `\W`).Match(t.code)
}

// looksFor reports whether the core asks for the field by name, as a migration does even when
// the value changes nothing. Once the field is removed, each such read reaches Object.prototype.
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
	trace := session.Play(t.events(field.Remove(t.old))...)
	for trace.AllLogs = true; trace.Next(); {
		if slices.Contains(trace.Events, player.Event{Kind: "log", Text: found}) {
			return true, nil
		}
	}
	return trace.Err() != nil, nil // then it cannot be judged
}
