package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/scenario"
	"github.com/caliber/caliber/internal/replay/shape"
)

// maxRetired bounds the replays for one old save.
const maxRetired = 50

// lostFields names each field of an old save that seems to have been renamed, and whose value
// the core ignores. That needs no crash: `state.power ?? 0` starts well from a save with energy.
func lostFields(ctx context.Context, p *project.Project, job *step.Job, start scenario.Script) error {
	var current []string
	for i, script := range Scenarios(p).Value(job) {
		if script.SavedFile == "" { // any other may carry old fields along
			current = append(current, OnNode(p).Value(job)[i].Recording.Save)
		}
	}
	data, err := job.ReadFile(p.Path(start.File), maxSaveSize)
	if err != nil {
		return err
	}
	old, _ := decodeSave(start.File, data) // it has been started from
	retired := slices.DeleteFunc(shape.Retired(old, current), func(r shape.Retirement) bool {
		return slices.Contains(p.Core.DroppedFields, r.Field.String())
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

	atOnce := fmt.Sprintf("start %d 0 %[1]d\nsave %[1]d\n", start.Start) // before play can wear a value down
	var lost []diag.Diagnostic
	for _, r := range retired[:min(len(retired), maxRetired)] {
		// The core itself says whether the field matters, by what it does with another value
		// and with none. Copying it into the next save does not count.
		outcome := func(save string) string {
			saves, seen, err := session.Saves(start.Relaunch("", save).Events, scenario.Load(save), atOnce)
			for i := range saves {
				saves[i] = r.Field.Remove(saves[i])
			}
			return fmt.Sprint(saves, seen, err == nil)
		}
		if usual := outcome(old); usual == outcome(r.Field.Alter(old)) && usual == outcome(r.Field.Remove(old)) {
			lost = append(lost, diag.Diagnostic{
				Name: "save", Position: diag.Position{File: start.File},
				Message: fmt.Sprintf("the core ignores this save's %s, so its value is lost", r.Field),
				Notes:   []string{fmt.Sprintf("new saves have %s, which this one lacks", r.Successor)},
				Fix:     fmt.Sprintf("if it was renamed, migrate it in createCore; if not, add %q to dropped_fields under [core] in caliber.toml", r.Field),
			})
		}
	}
	return cmp.Or(ctx.Err(), diag.Join(lost))
}
