package caliber

import (
	"context"

	"github.com/magefile/mage/mg"

	"github.com/caliber/caliber/internal/pipeline"
)

// Movement holds the targets for kernels and twins.
type Movement mg.Namespace

// Build compiles each kernel to wasm and JavaScript.
func (Movement) Build(ctx context.Context, json, noCache *bool) error {
	return inProjects(ctx, pipeline.MovementBuild, json, noCache)
}

// Verify checks that every build of each kernel and twin answers alike.
func (Movement) Verify(ctx context.Context, json, noCache *bool) error {
	return inProjects(ctx, pipeline.MovementVerify, json, noCache)
}

// Step answers line-protocol requests from standard input, -via=native, wasm or js.
func (Movement) Step(ctx context.Context, via *string) error {
	if via == nil {
		via = new("native")
	}
	return once(ctx, pipeline.MovementStep(*via), nil)
}
