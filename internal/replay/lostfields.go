package replay

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/scenario"
	"github.com/caliber/caliber/internal/replay/shape"
	"golang.org/x/sync/errgroup"
)

const (
	maxTrials = 1000 // a field that is tried costs up to six short replays
	maxLost   = 20   // after this many, the rest wait for the next run
)

// currentShape is that of the saves that the core writes now.
func currentShape(p *project.Project, job *step.Job) (current shape.Current) {
	for i, script := range Scenarios(p).Value(job) {
		if script.SavedFile == "" { // any other may carry old fields along
			current.Add(OnNode(p).Value(job)[i].Recording.Save)
		}
	}
	return current
}

// lostFieldsOfAll tries the old saves side by side. Its result is in the order of AllScripts.
func lostFieldsOfAll(ctx context.Context, p *project.Project, job *step.Job) []error {
	scripts := AllScripts(p, job)
	losses := make([]error, len(scripts))
	current := sync.OnceValue(func() shape.Current { return currentShape(p, job) })
	var trials errgroup.Group
	trials.SetLimit(runtime.GOMAXPROCS(0))
	for i, script := range scripts {
		// If the core cannot start from it, that is the error.
		if script.Origin != "" && cmp.Or(OnNode(p).Value(job)[i].Failure, OnQuickJS(p).Value(job)[i].Failure) == nil {
			trials.Go(func() error {
				losses[i] = lostFields(ctx, p, job, current(), script)
				return nil
			})
		}
	}
	_ = trials.Wait()
	return losses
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
	session := engine.Open(ctx)
	defer session.Close()
	t := newTrial(session, start, old)
	if retired = slices.DeleteFunc(retired, t.isKept(core.Bundle(p).Value(job).Code)); len(retired) > maxTrials {
		return diag.Diagnostic{
			Name: "save", Position: diag.Position{File: start.File},
			Message: fmt.Sprintf("%d of this save's fields may have been renamed, such as %s, and the limit is %d", len(retired), retired[0].Field, maxTrials),
			Fix:     "if they are the keys of a record, delete all but a few of them from this file",
		}
	}

	var lost []diag.Diagnostic
	for _, r := range retired {
		if t.uses(r.Field) {
			continue
		} else if isRead, err := t.looksFor(ctx, p, job, r.Field); err != nil {
			return err
		} else if isRead {
			continue
		}
		if lost = append(lost, describeLoss(start.File, r)); len(lost) == maxLost {
			break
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
		Fix:     fmt.Sprintf("if it was renamed, migrate it in createCore; if it is optional, add a scenario that sets it; or add %q to dropped_fields under [core] in caliber.toml", r.Field),
	}
}
