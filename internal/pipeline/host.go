package pipeline

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"github.com/caliber/caliber/bundler"
	"github.com/caliber/caliber/internal/config"
	"github.com/caliber/caliber/internal/emit"
	"github.com/caliber/caliber/internal/golden"
	"github.com/caliber/caliber/internal/host"
	"github.com/caliber/caliber/internal/step"
)

// host emits watch/host: pxhost, the compiled core and the self-test's data.
// It is apart from the wiring, which an edit to the core does not change.
func (p *Project) host() *step.Of[none] {
	bundle, bytecode, scripts := p.bundle(), p.bytecode(), p.scenarios()
	s := step.Step{Name: "host", Group: step.Integration, Needs: needs(bundle.Step, bytecode.Step, scripts.Step), Key: step.Settings(p.Digest)}
	return define(p, s, func(ctx context.Context, job *step.Job) (none, error) {
		// The Expo plugin compares these with the files, to stop a stale core.
		sources := maps.Clone(bundle.Value().Sources)
		sources[config.FileName] = p.Digest
		digests, err := json.MarshalIndent(struct {
			Notice    string                    `json:"notice"`
			Files     map[string]string         `json:"files"`
			Manifests map[string]bundler.Fields `json:"manifests"`
		}{emit.Notice, sources, bundle.Value().Manifests}, "", "  ")
		if err != nil {
			return none{}, err
		}

		files := host.Files()
		maps.Copy(files, p.compiledCore(job))
		files["sources.json"] = append(digests, '\n')
		folder := emit.Folder{Dir: host.Dir}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			folder.Files = append(folder.Files, emit.Generated(name, files[name]))
		}
		job.Summary(host.Dir)
		return none{}, p.emit(ctx, job, folder)
	})
}

// compiledCore returns the C that is generated for the project, by name. The
// calling step must need the bytecode and the scenarios.
func (p *Project) compiledCore(job *step.Job) map[string][]byte {
	return map[string][]byte{
		"pxcore.c":    host.CoreC(p.bytecode().Value(), p.Limits()),
		"pxgoldens.c": host.GoldensC(p.selfTests(job), p.Budget.FrameMeanMs, p.Budget.FrameP95Ms),
	}
}

// selfTests returns the scenarios that have a golden. It is for parity to
// complain of the others.
func (p *Project) selfTests(job *step.Job) (tests []host.Golden) {
	for _, script := range p.scenarios().Value() {
		data, _ := p.readGolden(job, script)
		recorded, _ := golden.Decode(golden.PathFor(script.File), data)
		if hash, err := strconv.ParseUint(recorded.Hash, 16, 64); err == nil {
			// A Korean name may be decomposed on a Mac, and composed in git.
			tests = append(tests, host.Golden{Name: norm.NFC.String(script.File), Events: script.Events, Hash: hash})
		}
	}
	return tests
}
