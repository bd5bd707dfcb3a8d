package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/step"
	"github.com/caliber/caliber/internal/tool"
	"github.com/caliber/caliber/movement/twin"
)

// twinBuilds returns the step that runs each distinct build, if there are any.
// Any of them may make any twin, and all share a folder, so they run one at a
// time and before every comparison.
func (p *Project) twinBuilds() []*step.Step {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(p.Twins)) {
		build := p.Twins[name].Build
		if len(build) > 0 && !slices.ContainsFunc(names, func(other string) bool { return slices.Equal(build, p.Twins[other].Build) }) {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil
	}
	return needs(define(p, step.Step{Name: "twin-builds", Group: step.Movement, Always: true}, func(ctx context.Context, job *step.Job) (none, error) {
		for _, name := range names {
			if err := p.buildTwins(ctx, p.Twins[name].Build); err != nil {
				return none{}, p.locate(err, "twins", name, "build")
			}
		}
		job.Summary("ran %s", count(len(names), "command"))
		return none{}, nil
	}).Step)
}

// twin is never cached: nothing says what a user's commands read.
func (p *Project) twin(name string) *step.Of[none] {
	const mostFailures = 5 // each may have waited out its time limit
	s := step.Step{Name: "twin:" + name, Group: step.Movement, Needs: p.twinBuilds(), Always: true}
	return define(p, s, func(ctx context.Context, job *step.Job) (none, error) {
		files, err := p.twinCases(p.Twins[name].Cases)
		if err != nil {
			return none{}, p.locate(err, "twins", name, "cases")
		}
		pair, err := p.openTwins(ctx, name)
		if err != nil {
			return none{}, err
		}
		defer pair.Close()

		job.Summary("wasm and native agree on %s", count(len(files), "case"))
		for i, failures := 0, 0; i < len(files) && failures < mostFailures && ctx.Err() == nil; i++ {
			input, err := job.ReadFile(p.Path(files[i]), twin.MaxSize)
			if err == nil {
				err = pair.Compare(ctx, files[i], input)
			}
			if job.Report(diag.From(err)...); err != nil {
				failures++
			}
			if failures > 0 {
				job.Summary("tried %d of %s, and %d failed", i+1, count(len(files), "case"), failures)
			}
		}
		return none{}, ctx.Err()
	})
}

func (p *Project) program(command []string) (tool.Tool, error) {
	return findCommand(p.Config, command, "build or install it; a name with no slash is looked for on PATH, so write ./NAME for one in the project")
}

func (p *Project) buildTwins(ctx context.Context, command []string) error {
	build, err := p.program(command)
	if err != nil {
		return err
	}
	cmd := build.Command(ctx)
	cmd.Dir = p.Root
	// A build that succeeds may leave a daemon holding its output, as Gradle and sccache do.
	if out, err := cmd.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		lines := strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
		return diag.Diagnostic{Name: "twin", Message: fmt.Sprintf("the build ended with %v", err), Notes: lines[max(0, len(lines)-40):]}
	}
	return nil
}

func (p *Project) twinCases(globs []string) ([]string, error) {
	for _, glob := range globs {
		if files, err := fsx.Glob(p.Root, glob); err == nil && len(files) == 0 {
			return nil, diag.Diagnostic{Severity: diag.Fatal, Name: "twin", Message: "no file matches " + glob, Fix: "save each standard input to compare as a file there"}
		}
	}
	return fsx.Glob(p.Root, globs...)
}

func (p *Project) openTwins(ctx context.Context, name string) (*twin.Pair, error) {
	settings := p.Twins[name]
	native, err := p.program(settings.Native)
	if err != nil {
		return nil, p.locate(err, "twins", name, "native")
	}
	wasm, err := fsx.ReadFile(p.Path(settings.Wasm), 256<<20)
	if err != nil {
		err = diag.Diagnostic{Severity: diag.Fatal, Name: "twin", Message: err.Error(), Fix: "build it first, or give the command that does as build"}
		return nil, p.locate(err, "twins", name, "wasm")
	}
	pair, err := twin.Open(ctx, wasm, native, p.Root, time.Duration(settings.TimeoutMs)*time.Millisecond)
	return pair, p.locate(err, "twins", name, "wasm")
}
