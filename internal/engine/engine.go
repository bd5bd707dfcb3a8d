// Package engine puts QuickJS in a project, builds it, and compiles the core with it.
package engine

import (
	"context"
	"errors"
	"os"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/store"
	"github.com/caliber/caliber/internal/base/tool"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/core/sourcemap"
	"github.com/caliber/caliber/internal/engine/host"
	"github.com/caliber/caliber/internal/project"
	quickjs "github.com/caliber/caliber/vendor-quickjs"
)

// Runner builds pxrun, the desktop runner, in the user's cache.
func Runner(p *project.Project) *step.Of[tool.Tool] {
	s := step.Step{Name: "engine", Group: step.Engine, Needs: step.List(Vendor(p).Step), Key: p.CC.Key(os.Getenv("CALIBER_CACHE"))}
	return project.Define(p, s, func(ctx context.Context, job *step.Job) (tool.Tool, error) {
		pxrun, err := BuildRunner(ctx, p, job)
		if err != nil {
			return tool.Tool{}, err
		}
		job.Track(pxrun.Path)
		version, err := p.CC.Version(ctx)
		job.Summary("pxhost on QuickJS, built by %s", version)
		return pxrun, err
	})
}

// BuildRunner does the work of Runner, for a step that only sometimes needs pxrun.
func BuildRunner(ctx context.Context, p *project.Project, job *step.Job) (tool.Tool, error) {
	cc, err := p.CC.Get(ctx)
	if err != nil {
		return tool.Tool{}, err
	}
	builder, err := Builder(p, job, cc)
	if err != nil {
		return tool.Tool{}, err
	}
	path, err := builder.Runner(ctx)
	return tool.Tool{Path: path}, err
}

// Builder compiles the project's verified engine sources with the given compiler.
func Builder(p *project.Project, job *step.Job, cc tool.Tool) (host.Builder, error) {
	cache, err := store.Open()
	if err != nil {
		return host.Builder{}, err
	}
	sources, err := quickjs.Load(p.Root)
	return host.Builder{Cache: cache, Engine: sources, CC: cc, Progress: func(what string) { job.Progress("%s", what) }}, err
}

// Bytecode compiles the bundle. These bytes are both replayed and shipped.
func Bytecode(p *project.Project) *step.Of[[]byte] {
	bundle, engine := core.Bundle(p), Runner(p)
	s := step.Step{Name: "bytecode", Group: step.Engine, Needs: core.ProgramNeeds(p, engine.Step)}
	return project.Define(p, s, func(ctx context.Context, job *step.Job) ([]byte, error) {
		code := bundle.Value(job).Code
		bytecode, err := host.CompileAs(ctx, engine.Value(job), sourcemap.BuildID(code)+"/core.js", core.Program(p, job, code))
		if thrown, ok := errors.AsType[host.Thrown](err); ok {
			return nil, core.Locate(bundle.Value(job), thrown)
		} else if err != nil {
			return nil, err
		}
		job.Summary("%s", fsx.Size(len(bytecode)))
		return bytecode, nil
	})
}

// Compiler only looks for the C compiler, for a command that does not build the engine.
func Compiler(p *project.Project) *step.Of[step.None] {
	return project.Define(p, step.Step{Name: "compiler", Group: step.Engine, Key: p.CC.Key()}, func(ctx context.Context, job *step.Job) (step.None, error) {
		cc, err := p.CC.Get(ctx)
		job.Summary("%s", cc.Path)
		return step.None{}, err
	})
}
