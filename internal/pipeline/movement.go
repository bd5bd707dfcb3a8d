package pipeline

import "github.com/caliber/caliber/internal/step"

// movement returns the steps that kernels and twins add to watch:all.
func (p *Project) movement() []*step.Step { return nil }
