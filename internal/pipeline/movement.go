package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/config"
	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/emit"
	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/step"
	"github.com/caliber/caliber/internal/tomlfile"
	"github.com/caliber/caliber/movement/kernel"
	"github.com/caliber/caliber/movement/verify"
)

// MovementBuild compiles each kernel to wasm and JavaScript.
func MovementBuild(ctx context.Context, o Options) int {
	return run(ctx, o, "movement:build", func(p *Project) ([]*step.Step, error) {
		if len(p.Kernels) == 0 {
			return nil, unconfigured("caliber.toml has no [kernels.NAME]; [kernels.movement] gives the built-in engine")
		}
		return p.kernels(), nil
	})
}

// MovementVerify cross-verifies the kernels and the twins.
func MovementVerify(ctx context.Context, o Options) int {
	return run(ctx, o, "movement:verify", func(p *Project) ([]*step.Step, error) {
		if len(p.Kernels)+len(p.Twins) == 0 {
			return nil, unconfigured("caliber.toml has no [kernels.NAME] or [twins.NAME]")
		}
		return p.movement(), nil
	})
}

// MovementStep answers line-protocol requests. Only a call of a user's kernel
// needs a project.
func MovementStep(via string) Target {
	return func(ctx context.Context, o Options) int {
		in := interruptible(ctx, o.Stdin)
		defer in.Close()
		return finish(o, verify.Serve(ctx, in, o.Stdout, verify.Via(via), func(name string) (*kernel.Kernel, error) {
			p, err := load(o)
			if err != nil {
				return nil, err
			}
			if p.Kernels[name].Package == "" {
				return nil, fmt.Errorf("%s has no [kernels.%s] with a package", config.FileName, name)
			}
			return p.compileKernel(ctx, name, os.ReadFile, func(...string) {})
		}))
	}
}

// interruptible passes in through a pipe, whose reads end with ctx as those of
// standard input cannot.
func interruptible(ctx context.Context, in io.Reader) io.ReadCloser {
	out, feed := io.Pipe()
	stop := context.AfterFunc(ctx, func() { feed.CloseWithError(errors.New("interrupted")) })
	go func() {
		defer stop()
		_, err := io.Copy(feed, in)
		feed.CloseWithError(err)
	}()
	return out
}

// movement returns the steps that kernels and twins add to watch:all.
func (p *Project) movement() (steps []*step.Step) {
	for _, name := range slices.Sorted(maps.Keys(p.Kernels)) {
		steps = append(steps, p.crossVerify(name).Step)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Twins)) {
		steps = append(steps, p.twin(name).Step)
	}
	return steps
}

// kernels returns the step that emits all the kernels, if there are any. It is
// one step because they may share a folder.
func (p *Project) kernels() []*step.Step {
	if len(p.Kernels) == 0 {
		return nil
	}
	s := step.Step{Name: "kernels", Group: step.Movement, Key: kernelKey(p.Kernels)}
	return needs(define(p, s, func(ctx context.Context, job *step.Job) (none, error) {
		files := map[string][]emit.File{}
		var sizes []string
		var errs []error
		for _, name := range slices.Sorted(maps.Keys(p.Kernels)) {
			k, err := p.trackKernel(ctx, job, name)
			if errs = append(errs, err); err != nil {
				continue
			}
			out, made := p.kernelDir(name), k.Files()
			for _, file := range slices.Sorted(maps.Keys(made)) {
				files[out] = append(files[out], emit.Generated(file, made[file]))
			}
			sizes = append(sizes, fmt.Sprintf("%s/%s.wasm %s", out, name, fsx.Size(len(k.Wasm))))
		}
		if err := errors.Join(errs...); err != nil {
			return none{}, err
		}
		job.Summary("%s", strings.Join(sizes, ", "))
		return none{}, p.emitKernels(ctx, job, files)
	}).Step)
}

// kernelKey asks for Go only if a kernel is a user's package.
func kernelKey(kernels map[string]config.Kernel) func(context.Context) (any, error) {
	for _, k := range kernels {
		if k.Package != "" {
			return (&needed{find: kernel.Go}).key(kernels, kernel.GoSettings())
		}
	}
	return step.Settings(kernels)
}

func (p *Project) crossVerify(name string) *step.Of[verify.Report] {
	settings := p.Kernels[name]
	s := step.Step{Name: "verify:" + name, Group: step.Movement, Needs: p.kernels(), Key: func(ctx context.Context) (any, error) {
		built, err := kernelKey(map[string]config.Kernel{name: settings})(ctx)
		if err != nil {
			return nil, err
		}
		return p.node.key(built)(ctx)
	}}
	return define(p, s, func(ctx context.Context, job *step.Job) (verify.Report, error) {
		// Compiling again takes milliseconds, and makes the sources this step's inputs too.
		k, err := p.trackKernel(ctx, job, name)
		if err != nil {
			return verify.Report{}, err
		}
		report, err := verify.Kernel(ctx, k, verify.Options{Cases: settings.Cases, Seed: uint64(settings.Seed)})
		if err == nil {
			job.Summary("%s", report)
		}
		return report, p.locate(err, "kernels", name)
	})
}

func (p *Project) trackKernel(ctx context.Context, job *step.Job, name string) (*kernel.Kernel, error) {
	const largestSource = 16 << 20
	return p.compileKernel(ctx, name, func(path string) ([]byte, error) { return job.ReadFile(path, largestSource) }, job.Track)
}

func (p *Project) compileKernel(ctx context.Context, name string, read func(string) ([]byte, error), track func(...string)) (*kernel.Kernel, error) {
	pkg := p.Kernels[name].Package
	if pkg == "" {
		return kernel.Engine(name)
	}
	k, err := kernel.Build(ctx, name, p.Root, pkg, read, track)
	return k, p.locate(err, "kernels", name, "package")
}

// locate points diagnostics that have no place of their own at a key of caliber.toml.
func (p *Project) locate(err error, key ...string) error {
	list := diag.From(err)
	for i := range list {
		if list[i].File == "" {
			list[i].Position = p.File.At(tomlfile.Key(key))
		}
	}
	return diag.Join(list)
}
