// Package kernels builds integer kernels, such as the movement engine, and verifies
// each build against the others. Its compiler, verifier and twin runner are below it.
package kernels

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/base/emit"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/kernels/compiler"
	"github.com/caliber/caliber/internal/kernels/verify"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/project/config"
)

// Checks returns the steps that kernels and twins add to watch:all.
func Checks(p *project.Project) (steps []*step.Step) {
	for _, name := range slices.Sorted(maps.Keys(p.Kernels)) {
		steps = append(steps, crossVerify(p, name).Step)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Twins)) {
		steps = append(steps, compareTwins(p, name).Step)
	}
	return steps
}

// Build returns the step that emits all the kernels, if there are any. It is
// one step because they may share a folder.
func Build(p *project.Project) []*step.Step {
	if len(p.Kernels) == 0 {
		return nil
	}
	s := step.Step{Name: "kernels", Group: step.Movement, Key: kernelKey(p.Kernels)}
	return step.List(project.Define(p, s, func(ctx context.Context, job *step.Job) (step.None, error) {
		files := map[string][]emit.File{}
		var sizes []string
		var errs []error
		for _, name := range slices.Sorted(maps.Keys(p.Kernels)) {
			k, err := trackKernel(ctx, p, job, name)
			if err == nil && k.UsesExportedTable() {
				job.DoNotCache() // a new package anywhere could import it
				err = k.CheckImporters(ctx)
			}
			if errs = append(errs, err); err != nil {
				continue
			}
			out, made := Dir(p, name), k.Files()
			for _, file := range slices.Sorted(maps.Keys(made)) {
				files[out] = append(files[out], emit.Generated(file, made[file]))
			}
			sizes = append(sizes, fmt.Sprintf("%s/%s.wasm %s", out, name, fsx.Size(len(k.Wasm))))
		}
		if err := errors.Join(errs...); err != nil {
			return step.None{}, err
		}
		job.Summary("%s", strings.Join(sizes, ", "))
		return step.None{}, emitKernels(ctx, p, job, files)
	}).Step)
}

// kernelKey asks for Go only if a kernel is a user's package.
func kernelKey(kernels map[string]config.Kernel) func(context.Context) (any, error) {
	for _, k := range kernels {
		if k.Package != "" {
			return (&project.Tool{Find: compiler.Go}).Key(kernels, compiler.GoSettings())
		}
	}
	return step.Settings(kernels)
}

func crossVerify(p *project.Project, name string) *step.Of[verify.Report] {
	settings := p.Kernels[name]
	s := step.Step{Name: "verify:" + name, Group: step.Movement, Needs: Build(p), Key: func(ctx context.Context) (any, error) {
		built, err := kernelKey(map[string]config.Kernel{name: settings})(ctx)
		if err != nil {
			return nil, err
		}
		return p.Node.Key(built)(ctx)
	}}
	return project.Define(p, s, func(ctx context.Context, job *step.Job) (verify.Report, error) {
		// Compiling again takes milliseconds, and makes the sources this step's inputs too.
		k, err := trackKernel(ctx, p, job, name)
		if err != nil {
			return verify.Report{}, err
		}
		report, err := verify.Kernel(ctx, k, verify.Options{Cases: settings.Cases, Seed: uint64(settings.Seed)})
		if err != nil {
			return report, p.Locate(err, "kernels", name)
		}
		job.Summary("%s", report)
		job.Report(report.Warnings()...)
		return report, job.Publish(map[string]any{"coverage": report.Coverage})
	})
}

func trackKernel(ctx context.Context, p *project.Project, job *step.Job, name string) (*compiler.Kernel, error) {
	const largestSource = 16 << 20
	return Compile(ctx, p, name, func(path string) ([]byte, error) { return job.ReadFile(path, largestSource) }, job.Track)
}

// Compile builds one kernel. It reads its sources through read, and gives track its other inputs.
func Compile(ctx context.Context, p *project.Project, name string, read func(string) ([]byte, error), track func(...string)) (*compiler.Kernel, error) {
	pkg := p.Kernels[name].Package
	if pkg == "" {
		return compiler.Movement(name)
	}
	k, err := compiler.Build(ctx, name, p.Root, pkg, read, track)
	return k, p.Locate(err, "kernels", name, "package")
}

// Serve answers line-protocol requests. Only a call of a user's kernel needs the
// project in dir.
func Serve(ctx context.Context, dir string, in io.Reader, out io.Writer, via string) error {
	return verify.Serve(ctx, in, out, verify.Via(via), func(name string) (*compiler.Kernel, error) {
		p, err := project.Load(dir)
		if err != nil {
			return nil, err
		}
		if p.Kernels[name].Package == "" {
			return nil, fmt.Errorf("%s has no [kernels.%s] with a package", config.FileName, name)
		}
		return Compile(ctx, p, name, os.ReadFile, func(...string) {})
	})
}
