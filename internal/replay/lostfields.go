package replay

import (
	"cmp"
	"context"
	"runtime"

	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/loss"
	"github.com/caliber/caliber/internal/replay/shape"
	"golang.org/x/sync/errgroup"
)

// lostFields says what the core loses of each old save, in the order of AllScripts.
func lostFields(ctx context.Context, p *project.Project, job *step.Job) ([]error, error) {
	scripts := AllScripts(p, job)
	losses := make([]error, len(scripts))
	if len(OldSaves(p).Value(job)) == 0 {
		return losses, nil
	}
	engine, err := QuickJS(p, job)
	if err != nil {
		return nil, err
	}
	today := todaysCore(p, job)
	var trials errgroup.Group
	trials.SetLimit(runtime.GOMAXPROCS(0))
	for i, script := range scripts {
		if script.Origin == "" || OnQuickJS(p).Value(job)[i].Failure != nil {
			continue
		}
		trials.Go(func() error {
			old, err := ReadOldSave(p, job, script)
			if err == nil {
				session := engine.Open(ctx)
				defer session.Close()
				losses[i] = today.Find(session, script, old)
			}
			return err
		})
	}
	return losses, cmp.Or(trials.Wait(), ctx.Err())
}

func todaysCore(p *project.Project, job *step.Job) loss.Core {
	today := loss.Core{Code: core.Bundle(p).Value(job).Code, Dropped: shape.Set{}}
	for _, field := range p.Core.DroppedFields {
		today.Dropped[field] = true
	}
	for i, script := range Scenarios(p).Value(job) {
		if script.SavedFile == "" { // any other may carry old fields along
			save := shape.Read(OnNode(p).Value(job)[i].Recording.Save)
			today.Saves = append(today.Saves, loss.OwnSave{Save: save, At: loss.Moment{Zone: script.Zone, Ms: script.End}})
		}
	}
	return today
}
