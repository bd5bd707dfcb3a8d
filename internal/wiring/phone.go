package wiring

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/caliber/caliber/internal/base/emit"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/script"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/project/expo"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/replay/scenario"
	"github.com/caliber/caliber/templates"
)

const phoneTestDir = core.SDKDir + "/self-test"

// PhoneSelfTest emits the self-test for a phone app, if there is one, after the host's.
func PhoneSelfTest(p *project.Project) []*step.Step {
	if expo.ReactNative(p.Path(p.Phone.App), fsx.ReadFile) == 0 {
		return nil
	}
	s := step.Step{
		Name: "self-test", Group: step.Integration, Key: step.Settings(p.Screen),
		Needs: core.ProgramNeeds(p, replay.Scenarios(p).Step), After: step.List(Host(p).Step),
	}
	return step.List(project.Define(p, s, func(ctx context.Context, job *step.Job) (step.None, error) {
		recorded, err := recordedForPhone(p, job)
		if err != nil {
			return step.None{}, err
		}
		const index = "import { selfTestWith } from \"./replay.js\";\n\nconst recorded = %s;\n\nconst install =\n%s\n" +
			"export const selfTest = (core) => selfTestWith(core, { ...recorded, install });\n"
		job.Summary("%s, for the phone", phoneTestDir)
		return step.None{}, p.Emit(ctx, job, emit.Folder{Dir: phoneTestDir, Files: []emit.File{
			emit.Generated("index.js", fmt.Appendf(nil, index, recorded[:len(recorded)-1], templates.Read("replay/world.js"))),
			emit.Generated("index.d.ts", templates.Read("self-test/index.d.ts")),
			emit.Generated("replay.js", script.Module("replay/self-test.js")),
		}})
	}).Step)
}

// recordedForPhone returns the Recorded of templates/replay/self-test.js, but for its function.
func recordedForPhone(p *project.Project, job *step.Job) ([]byte, error) {
	goldens := []map[string]any{}
	for _, run := range replay.Scenarios(p).Value(job) {
		test, _, err := selfTest(p, job, run) // the host's step warns
		if err != nil {
			return nil, err
		}
		goldens = append(goldens, map[string]any{
			"name": test.Name, "events": test.Events, "hash": fmt.Sprintf("%016x", test.Hash), "zone": run.Zone, "offsets": offsetsOf(run),
		})
	}
	recorded := map[string]any{
		"width": p.Screen.Width, "height": p.Screen.Height, "goldens": goldens, "api": nil,
		"usesPromises": regexp.MustCompile(`Promise|async|queueMicrotask`).Match(core.Bundle(p).Value(job).Code),
	}
	if api := core.API(p).Value(job); api != nil {
		recorded["api"] = json.RawMessage(core.APIFile(api))
	}
	return fsx.JSON(recorded, "  ")
}

// offsetsOf returns the first and last instants of a run, each with its zone's minutes behind UTC.
func offsetsOf(run scenario.Script) (offsets [][2]int64) {
	zone, err := time.LoadLocation(run.Zone)
	if err != nil {
		zone = time.UTC // the scenario's parser has loaded it
	}
	for _, at := range slices.Compact([]int64{run.Earliest, run.Latest}) {
		_, seconds := time.UnixMilli(at).In(zone).Zone()
		offsets = append(offsets, [2]int64{at, int64(-seconds / 60)})
	}
	return offsets
}
