package wiring

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/emit"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/replay/explore"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
	"github.com/caliber/caliber/targets"
	"github.com/caliber/caliber/targets/builtin"
	"golang.org/x/text/unicode/norm"
)

// Scenes fails on what the starter views would not draw. For views of the user's
// own it warns, since they may draw more.
func Scenes(p *project.Project) []*step.Step {
	if len(p.Targets) == 0 {
		return nil
	}
	results := replay.OnNode(p)
	s := step.Step{Name: "scenes", Group: step.Integration, Needs: append(needsOfScenes(p), replay.Scenarios(p).Step, replay.OldSaves(p).Step, results.Step), Key: step.Settings(p.Targets)}
	return step.List(project.Define(p, s, func(_ context.Context, job *step.Job) (step.None, error) {
		judge := newSceneJudge(p, job)
		for i, script := range replay.AllScripts(p, job) {
			result := results.Value(job)[i]
			if judge.judge(script, result.Scenes); result.Relaunch != nil {
				judge.judge(script.RelaunchFromEnd(""), result.Relaunch.Scenes)
			}
		}
		job.Summary("checked against the SDK's Scene type and the sprites")
		job.Report(judge.found[:min(len(judge.found), maxSceneFindings)]...)
		return step.None{}, nil
	}).Step)
}

// Views lets random play look for the scenes on which Scenes would fail.
func Views(p *project.Project) *explore.Views {
	if len(p.Targets) == 0 {
		return nil
	}
	return &explore.Views{Needs: needsOfScenes(p), Judge: func(job *step.Job) explore.SceneJudge {
		blank := newSceneJudge(p, job)
		return func(script scenario.Script, scenes player.Scenes) error {
			judge := blank
			judge.named = map[string]bool{}
			judge.judge(script, scenes)
			return diag.Join(judge.found[:judge.failures])
		}
	}}
}

func needsOfScenes(p *project.Project) []*step.Step {
	return step.List(core.API(p).Step, sprites(p).Step)
}

func views(p *project.Project) (views targets.Views) {
	for name, target := range p.Targets {
		if target.Templates != "" {
			views.Add(p.Path(target.Templates), "target/screen.c", true)
		} else if builtin, ok := builtin.All()[name]; ok {
			dir := p.Path(targets.Dir(name))
			views.Add(dir, builtin.View(), fsx.Exists(filepath.Join(dir, emit.LedgerName)))
		}
	}
	return views
}

const maxSceneFindings = 20

type sceneJudge struct {
	spritesDir    string
	isTyped       bool // the core has a Scene type of its own, which the replays check
	images, named map[string]bool
	views         func() targets.Views
	found         []diag.Diagnostic // failures first
	failures      int
}

func newSceneJudge(p *project.Project, job *step.Job) sceneJudge {
	api := core.API(p).Value(job)
	judge := sceneJudge{spritesDir: p.Screen.Sprites, isTyped: api != nil && api.Scene != nil, images: map[string]bool{}, named: map[string]bool{}}
	judge.views = sync.OnceValue(func() targets.Views {
		job.DoNotCache()
		return views(p)
	})
	for _, image := range sprites(p).Value(job) {
		judge.images[image.Name] = true
	}
	return judge
}

func (j *sceneJudge) judge(script scenario.Script, scenes player.Scenes) {
	report := func(what string, frame int64, fails bool, message, fix string) {
		d := diag.Diagnostic{Name: "scene", Position: diag.Position{File: script.File}, Message: "at " + script.When(frame) + ", " + message, Fix: fix}
		if script.Origin != "" {
			d.Notes = []string{"starting from " + script.Origin}
		}
		switch {
		case j.named[what]:
		case fails && j.views().Starter:
			j.found = slices.Insert(j.found, j.failures, d)
			j.failures++
		default:
			d.Severity = diag.Warning
			j.found = append(j.found, d)
		}
		j.named[what] = true
	}

	if j.isTyped {
		scenes.Odd, scenes.Unknown = "", nil
	}
	if scenes.Odd != "" {
		report("odd", scenes.OddFrame, true, "the starter views cannot draw the scene: "+scenes.Odd, "return the SDK's Scene type, with finite numbers")
	}
	for _, path := range slices.Sorted(maps.Keys(scenes.Unknown)) {
		parent := ""
		for known := range player.SceneKeys {
			if strings.HasPrefix(path, known) {
				parent = max(parent, known)
			}
		}
		// A key that is far from any may be meant for the phone alone.
		if key := strings.TrimPrefix(path, parent); j.views().Starter && !j.views().Mention(key) {
			report("key "+path, scenes.Unknown[path], words.Near(key, player.SceneKeys[parent]) != "",
				fmt.Sprintf("the scene has the key %.80q, which no view reads", path), words.Nearest(key, player.SceneKeys[parent]))
		}
	}
	for _, image := range slices.Sorted(maps.Keys(scenes.Images)) {
		if j.images[norm.NFC.String(image)] {
			continue
		}
		fix := "add the file, or correct the name"
		if len(j.found) < maxSceneFindings {
			if near := words.Near(image, slices.Sorted(maps.Keys(j.images))); near != "" {
				fix = fmt.Sprintf("did you mean %q? A name must match in case too", near)
			}
		}
		report("image "+image, scenes.Images[image], true, fmt.Sprintf("a scene names the image %q, but there is no %s.png", image, path.Join(j.spritesDir, image)), fix)
	}
}
