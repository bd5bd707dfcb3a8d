package wiring

import (
	"errors"
	"strconv"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/engine"
	"github.com/caliber/caliber/internal/engine/host"
	"github.com/caliber/caliber/internal/project"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/replay/golden"
	"github.com/caliber/caliber/internal/replay/scenario"
	"golang.org/x/text/unicode/norm"
)

// CompiledCore returns the C that is generated for the project, by name.
func CompiledCore(p *project.Project, job *step.Job) (map[string][]byte, error) {
	var tests []host.Golden
	for _, script := range replay.Scenarios(p).Value(job) {
		test, warnings, err := selfTest(p, job, script)
		if err != nil {
			return nil, err
		}
		job.Report(warnings...)
		tests = append(tests, test)
	}
	return map[string][]byte{
		"pxcore.c":    host.CoreC(engine.Bytecode(p).Value(job), p.Limits()),
		"pxgoldens.c": host.GoldensC(tests, p.Budget.FrameMeanMs, p.Budget.FrameP95Ms),
	}, nil
}

// selfTest returns a scenario for the self-test. One that has no golden yet must
// not stop debugging on a device, so it is left to fail there.
func selfTest(p *project.Project, job *step.Job, script scenario.Script) (test host.Golden, warnings []diag.Diagnostic, _ error) {
	// A Korean name may be decomposed on a Mac, and composed in git.
	test.Name = norm.NFC.String(script.File)
	data, err := replay.ReadGolden(p, job, script)
	if missing, ok := errors.AsType[diag.Diagnostic](err); ok {
		missing.Severity, missing.Message = diag.Warning, missing.Message+", so the self-test will fail"
		return test, []diag.Diagnostic{missing}, nil
	} else if err != nil {
		return test, nil, err
	}
	recorded, err := golden.Decode(golden.PathFor(script.File), data)
	if err != nil {
		return test, nil, err
	}
	test.Events = script.Events
	test.Hash, err = strconv.ParseUint(recorded.Hash, 16, 64)
	return test, nil, err
}
