package replay

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/git"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/tool"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/engine"
	"github.com/caliber/caliber/internal/engine/host"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay/golden"
	"github.com/caliber/caliber/internal/replay/moved"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
)

// GoldenFiles returns the goldens that stand where scenarios are looked for.
func GoldenFiles(p *project.Project) ([]string, error) {
	var globs []string
	for _, glob := range p.Core.Scenarios {
		globs = append(globs, glob, golden.PathFor(glob))
	}
	names, err := fsx.Glob(p.Root, globs...)
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, golden.Suffix) }), err
}

// ReadGolden returns the stored text of a scenario's golden. Its absence is a
// failed check.
func ReadGolden(p *project.Project, job *step.Job, script scenario.Script) ([]byte, error) {
	name := golden.PathFor(script.File)
	stored, err := job.ReadFile(p.Path(name), golden.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Diagnostic{
			Name: "golden", Position: diag.Position{File: script.File},
			Message: "this scenario has no golden", Fix: "run watch:golden, review " + name + ", and then run watch:all",
		}
	}
	return stored, err
}

// Goldens records every golden, or only that of the named scenario. It publishes a
// player.Mismatch for each that moved.
func Goldens(p *project.Project, only string) *step.Of[step.None] {
	scripts, results := Scenarios(p), OnNode(p)
	s := step.Step{Name: "golden", Group: step.Engine, Needs: step.List(scripts.Step, results.Step), Always: true}
	return project.Define(p, s, func(ctx context.Context, job *step.Job) (step.None, error) {
		job.Summary("recorded from Node")
		engine, err := Node(ctx, p, job)
		if err != nil {
			return step.None{}, err
		}
		saves := newKeeper(ctx, p, job, engine)
		defer saves.node.Close()
		var account string
		mismatches := []player.Mismatch{}
		for i, script := range scripts.Value(job) {
			name, recording := golden.PathFor(script.File), results.Value(job)[i].Recording
			old, _ := fsx.ReadFile(p.Path(name), golden.MaxSize)
			if only != "" && script.File != only || golden.Matches(old, recording) {
				continue
			}
			if err := record(ctx, p, job, saves, script, old, recording); err != nil {
				return step.None{}, err
			}
			if before, err := golden.Decode(name, ourSide(ctx, p.Path(name), old)); err != nil {
				account += fmt.Sprintf("%s has a new golden, of %s.\n\n", moved.Code(script.File), words.Count(script.Frames, "frame"))
			} else if change := finder(ctx, p, job).Explain(ctx, script, before, recording); change == nil {
				account += moved.Code(script.File) + " gives what it gave, and its golden is written anew.\n\n"
			} else {
				change.Sides = [2]string{"before", "after"}
				account, mismatches = account+change.Markdown(), append(mismatches, change.Mismatch)
			}
		}
		if account != "" && only == "" {
			job.Tell("### Goldens\n\n" + account + "The goldens are part of " + host.Dir + ", which CI checks. Before you commit, run `watch:all`.\n")
		}
		return step.None{}, job.Publish(mismatches)
	})
}

// record replaces a scenario's golden, whose old text is given.
func record(ctx context.Context, p *project.Project, job *step.Job, saves keeper, script scenario.Script, old []byte, recording player.Recording) error {
	name := golden.PathFor(script.File)
	if err := p.Writer.Permit(ctx, []string{name}); err != nil {
		return err
	}
	if err := saves.keep(ctx, script, old, recording.Save); err != nil {
		return err
	}
	text, err := golden.Encode(recording)
	if err != nil {
		return err
	}
	job.Did("wrote %s", name)
	return fsx.WriteFile(p.Path(name), text)
}

// ourSide returns a golden's text as it was before any merge that left a conflict in it.
func ourSide(ctx context.Context, file string, text []byte) []byte {
	ours, _, conflict := git.Sides(text)
	if conflict >= 0 {
		if staged, _ := git.Show(ctx, file, ":2"); staged != nil {
			return staged // the text also has what merged cleanly from the other side
		}
	}
	return ours
}

// finder explains moved goldens. It builds QuickJS itself, since recording a golden must
// also work where that cannot be done.
func finder(ctx context.Context, p *project.Project, job *step.Job) moved.Finder {
	const reportBytes = 2 << 20
	return moved.Finder{
		Root: p.Root, Dir: p.Work("replay/earlier"), MaxBytes: reportBytes / len(Scenarios(p).Value(job)),
		Now:    func() (player.Engine, error) { return Node(ctx, p, job) },
		Runner: sync.OnceValues(func() (tool.Tool, error) { return engine.BuildRunner(ctx, p, job) }),
	}
}
