package pipeline

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/caliber/caliber/internal/abi"
	"github.com/caliber/caliber/internal/config"
	"github.com/caliber/caliber/internal/doctor"
	"github.com/caliber/caliber/internal/report"
	"github.com/caliber/caliber/internal/tool"
	"github.com/caliber/caliber/movement/kernel"
)

// Doctor shows which tools were found, what each enables, and how to get a
// missing one. It works outside a project too, and changes nothing in one. The
// exit status is 2 if watch:all lacks something.
func Doctor(ctx context.Context, o Options) int {
	results := doctor.Run(ctx, checksFor(o.Dir))
	if o.JSON {
		encoder := json.NewEncoder(o.Stdout)
		encoder.SetIndent("", "  ")
		_ = encoder.Encode(map[string]any{"caliber": report.Version(), "checks": results}) // the exit status tells the rest
	} else {
		report.PrintDoctor(o.Stdout, results)
	}
	if len(doctor.Lacking(results)) > 0 {
		return 2
	}
	return 0
}

func checksFor(dir string) []doctor.Check {
	var project []doctor.Check
	c, err := config.Load(dir)
	if _, statErr := os.Stat(filepath.Join(dir, config.FileName)); statErr == nil {
		project = append(project, doctor.Check{Name: config.FileName, Enables: "every target", Needed: true, Look: func(context.Context) (string, error) {
			return "valid", err
		}})
	}
	core, goKernel := true, false // outside a project, a core is what comes next
	if err == nil {
		core = c.HasCore()
		for _, k := range c.Kernels {
			goKernel = goKernel || k.Package != ""
		}
		for _, name := range slices.Sorted(maps.Keys(c.Engines)) {
			find := func() (tool.Tool, error) { return findShell(c, name) }
			project = append(project, doctor.Check{Name: name, Enables: "watch:parity, as one of the project's [engines]", Needed: core, Look: doctor.Program{Find: find}.Look})
		}
	}
	git := func() (tool.Tool, error) { return tool.Find("install git, and put it on PATH", "git") }
	return append([]doctor.Check{
		{
			Name: "node", Enables: "goldens, parity, and verifying kernels", Needed: core || len(c.Kernels) > 0,
			Look: doctor.Program{Find: tool.Node, VersionArg: "--version", Least: "20"}.Look,
		},
		{
			Name: "C compiler", Enables: "QuickJS: parity, the budget, the wiring and watch:dev", Needed: core,
			Look: doctor.Program{Find: tool.CC, VersionArg: "--version", Try: doctor.Links}.Look,
		},
		{Name: "time zones", Enables: "local time on QuickJS", Needed: core, Look: doctor.Zones},
		{Name: "cache", Enables: "keeping the engine between runs and projects", Needed: core, Look: doctor.Cache},
		{
			Name: "python3", Enables: "fetching QuickJS from the pip source",
			Look: doctor.Program{Find: tool.Python, VersionArg: "--version", Least: "3.10", Try: doctor.HasPip}.Look,
		},
		{
			Name: "git", Enables: "release:build, and catching stale generated files in CI",
			Look: doctor.Program{Find: git, VersionArg: "--version"}.Look,
		},
		{
			Name: "go", Enables: "kernels from your own Go packages", Needed: goKernel,
			Look: doctor.Program{Find: kernel.Go, VersionArg: "version"}.Look,
		},
		{
			Name: "zig", Enables: "watch:abi, without Xcode or the NDK",
			Look: doctor.Program{Find: abi.Zig, VersionArg: "version", Least: "0.15"}.Look,
		},
		emulator(abi.ARM64), emulator(abi.ARMv7),
	}, project...)
}

func emulator(a abi.ABI) doctor.Check {
	return doctor.Check{Name: a.Emulator, Enables: "replaying the goldens as " + a.Name + " in watch:abi", Look: doctor.Program{Find: a.FindEmulator, VersionArg: "--version"}.Look}
}
