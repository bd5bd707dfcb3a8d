package pipeline

import (
	"context"

	"github.com/caliber/caliber/checks"
	"github.com/caliber/caliber/internal/step"
)

// rules applies the static rules. No step needs it, so a finding stops no replay.
func (p *Project) rules() *step.Of[none] {
	bundle := p.bundle()
	s := step.Step{Name: "rules", Group: step.Core, Needs: needs(bundle.Step), Key: step.Settings(p.Budget.BundleKiB)}
	return define(p, s, func(context.Context, *step.Job) (none, error) {
		return none{}, checks.BundleSize(bundle.Value(), int(p.Budget.BundleKiB*1024))
	})
}
