package pipeline

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/caliber/caliber/checks"
	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/step"
	"github.com/caliber/caliber/internal/tomlfile"
)

// rules applies the static rules. No step needs it, so a finding stops no replay.
func (p *Project) rules() *step.Of[none] {
	bundle := p.bundle()
	// The key is all of caliber.toml, because warnings quote its lines.
	s := step.Step{Name: "rules", Group: step.Core, Needs: needs(bundle.Step), Key: step.Settings(p.Digest)}
	return define(p, s, func(_ context.Context, job *step.Job) (none, error) {
		options, err := p.ruleOptions()
		if err != nil {
			return none{}, err
		}
		result, err := checks.Run(bundle.Value(), options, job)
		if err != nil {
			return none{}, err
		}
		job.Report(result.Diagnostics...)
		summary := count(result.Applied, "rule") + ", " + count(result.Found, "finding")
		if result.Waived > 0 {
			summary += fmt.Sprintf(", %d waived", result.Waived)
		}
		if off := len(checks.Rules()) - result.Applied; off > 0 {
			summary += fmt.Sprintf("; %s off", count(off, "rule"))
		}
		job.Summary("%s", summary)
		return none{}, nil
	})
}

func (p *Project) ruleOptions() (checks.Options, error) {
	// The bundler knows files by their real paths.
	sdk, err := filepath.EvalSymlinks(p.Path(sdkDir))
	options := checks.Options{
		Root: p.Root, Entry: fsx.Rel(p.Root, p.Path(p.Core.Entry)), PortableMath: fsx.Rel(p.Root, filepath.Join(sdk, "portable-math.ts")),
		MaxBytes: int(min(p.Budget.BundleKiB, 1<<20) * 1024), MaxBytesAt: p.File.At(tomlfile.Key{"budget", "bundle_kib"}),
		Levels: p.Rules.Levels(),
	}
	for i, w := range p.Rules.Waive {
		at := p.File.At(tomlfile.Key{"rules", "waive", strconv.Itoa(i)})
		options.Waivers = append(options.Waivers, checks.Waiver{Rule: w.Rule, Files: w.Files, At: at})
	}
	return options, err
}
