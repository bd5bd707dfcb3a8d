package pipeline

import (
	"context"
	"os"

	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/host"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/step"
	"github.com/caliber/caliber/internal/store"
	"github.com/caliber/caliber/internal/tool"
	quickjs "github.com/caliber/caliber/vendor-quickjs"
)

// engine builds pxrun, the desktop runner, in the user's cache.
func (p *Project) engine() *step.Of[tool.Tool] {
	s := step.Step{Name: "engine", Group: step.Engine, Needs: needs(p.vendor().Step), Key: p.cc.key(os.Getenv("CALIBER_CACHE"))}
	return define(p, s, func(ctx context.Context, job *step.Job) (tool.Tool, error) {
		builder, err := p.builder(job, p.cc.Tool)
		if err != nil {
			return tool.Tool{}, err
		}
		path, err := builder.Runner(ctx)
		if err != nil {
			return tool.Tool{}, err
		}
		job.Track(path)
		version, err := p.cc.Version(ctx)
		job.Summary("pxhost on QuickJS, built by %s", version)
		return tool.Tool{Path: path}, err
	})
}

// builder compiles the project's verified engine sources with the given compiler.
func (p *Project) builder(job *step.Job, cc tool.Tool) (host.Builder, error) {
	cache, err := store.Open()
	if err != nil {
		return host.Builder{}, err
	}
	sources, err := quickjs.Load(p.Root)
	return host.Builder{Cache: cache, Engine: sources, CC: cc, Progress: func(what string) { job.Progress("%s", what) }}, err
}

// bytecode compiles the bundle. These bytes are both replayed and shipped.
func (p *Project) bytecode() *step.Of[[]byte] {
	bundle, engine := p.bundle(), p.engine()
	s := step.Step{Name: "bytecode", Group: step.Engine, Needs: needs(bundle.Step, engine.Step)}
	return define(p, s, func(ctx context.Context, job *step.Job) ([]byte, error) {
		bytecode, err := replay.Compile(ctx, engine.Value(), bundle.Value().Code)
		if err != nil {
			return nil, explain(bundle.Value(), err)
		}
		job.Summary("%s", fsx.Size(len(bytecode)))
		return bytecode, nil
	})
}
