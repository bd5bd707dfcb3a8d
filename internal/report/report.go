// Package report shows a run's results: on a terminal, and as files.
package report

import (
	"encoding/json"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/step"
)

// Report is the outcome of one target in one project.
type Report struct {
	Format     int           `json:"format"`
	Caliber    string        `json:"caliber"`
	Command    string        `json:"target"`
	Status     step.Status   `json:"status"`
	ExitStatus int           `json:"exitStatus"`
	Duration   time.Duration `json:"durationNs"`
	// Verdicts has one status for each group of steps that took part.
	Verdicts map[step.Group]step.Status `json:"verdicts"`
	Steps    []step.Result              `json:"steps"`
	// Diagnostics belong to no step, such as a fault in the config.
	Diagnostics []diag.Diagnostic `json:"diagnostics,omitempty"`
}

// New sums up the results of a run, and any error outside its steps.
func New(command string, results []step.Result, err error, took time.Duration) *Report {
	r := &Report{
		Format: 1, Caliber: Version(), Command: command, Status: step.Passed, Duration: took,
		Verdicts: map[step.Group]step.Status{}, Steps: append([]step.Result{}, results...), Diagnostics: diag.From(err),
	}
	rank := []step.Status{step.Passed, step.Skipped, step.Failed}
	for _, result := range results {
		if slices.Index(rank, result.Status) > slices.Index(rank, r.Verdicts[result.Group]) {
			r.Verdicts[result.Group] = result.Status
		}
	}
	r.ExitStatus = diag.ExitStatus(r.Findings())
	if r.ExitStatus != 0 {
		r.Status = step.Failed
	} else if !slices.ContainsFunc(results, func(result step.Result) bool { return result.Status == step.Passed }) {
		r.Status = step.Skipped
	}
	return r
}

// Findings returns every diagnostic once. Several steps may miss one tool, or meet one exception.
func (r *Report) Findings() []diag.Diagnostic {
	all := slices.Clone(r.Diagnostics)
	for _, result := range r.Steps {
		all = append(all, result.Diagnostics...)
	}
	var once []diag.Diagnostic
	places := map[string]int{}
	for _, d := range all {
		text := string(d.Severity) + d.Error()
		if d.Name == "exception" { // each engine has its own column and stack
			text = fmt.Sprint(d.File, ":", d.Line, ":", d.Message)
		}
		i, isRepeat := places[text]
		if !isRepeat {
			places[text], once = len(once), append(once, d)
			continue
		}
		for _, note := range d.Notes {
			if !slices.Contains(once[i].Notes, note) && !strings.HasPrefix(note, "at ") {
				once[i].Notes = append(slices.Clip(once[i].Notes), note)
			}
		}
	}
	return once
}

// JSON returns report.json.
func (r *Report) JSON() []byte {
	data, _ := json.MarshalIndent(r, "", "  ") // it holds only plain values
	return append(data, '\n')
}

// Version returns the version of Caliber in this program, which may be an app's
// magefile.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/caliber/caliber" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
