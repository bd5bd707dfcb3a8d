// Package config reads caliber.toml.
package config

import (
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/tomlfile"
	"github.com/caliber/caliber/internal/engine/host"
)

// FileName is the name of a project's settings.
const FileName = "caliber.toml"

// Config is a project's settings, with the defaults filled in. Each doc tag is
// the key's description for users.
type Config struct {
	Core    Core                `toml:"core" doc:"The TypeScript core."`
	Screen  Screen              `toml:"screen" doc:"The watch's virtual screen."`
	Host    Host                `toml:"host" doc:"The limits under which the core runs, here and on a watch."`
	Budget  Budget              `toml:"budget" doc:"What the core may cost."`
	QuickJS QuickJS             `toml:"quickjs" doc:"Where the engine's sources come from."`
	Engines map[string][]string `toml:"engines" doc:"More JavaScript shells for parity: a name, and the command that runs a file."`
	Phone   Phone               `toml:"phone" doc:"The checks of the core as an Expo app builds it."`
	Rules   Rules               `toml:"rules" doc:"The level of each static rule, and waivers."`
	Targets map[string]Target   `toml:"targets" doc:"The apps to emit, by folder name under watch/."`
	Kernels map[string]Kernel   `toml:"kernels" doc:"Go packages to compile to wasm and JavaScript."`
	Twins   map[string]Twin     `toml:"twins" doc:"Pairs of wasm and native programs to compare."`

	// Root is the real, absolute path of the folder that holds caliber.toml.
	Root string `json:"-"`
	// Digest is that of the file's text.
	Digest string `json:"-"`
	// File finds the line of a key.
	File *tomlfile.File `json:"-"`
}

// Core says what is bundled.
type Core struct {
	Entry         string            `toml:"entry" doc:"The file that exports createCore, or a library's functions."`
	API           string            `toml:"api" doc:"The file that exports the types Calls, Effects and Scene. It may be the entry."`
	Allow         []string          `toml:"allow" doc:"Globs of packages' files let through the import guard."`
	Deny          []string          `toml:"deny" doc:"Globs of the project's own files that must stay out."`
	AllowRequire  []string          `toml:"allow_require" doc:"Globs of files whose require() may stay unresolved. On a watch it throws."`
	DroppedFields []string          `toml:"dropped_fields" doc:"Fields of old saves whose values need not last, such as pets[].mood."`
	Scenarios     []string          `toml:"scenarios" doc:"Globs of the scenario files."`
	Define        map[string]string `toml:"define" doc:"Identifiers to replace with constant expressions, as in esbuild."`
}

// Screen is the size of a layer, and where sprites' images are.
type Screen struct {
	Width   int    `toml:"width" doc:"Pixels across, 1 to 1024."`
	Height  int    `toml:"height" doc:"Pixels down, 1 to 1024."`
	Sprites string `toml:"sprites" doc:"The folder of the PNG images that scenes name."`
}

// Host holds the engine's limits.
type Host struct {
	MemoryMiB   int `toml:"memory_mib" doc:"The JavaScript heap, 1 to 1024."`
	StackKiB    int `toml:"stack_kib" doc:"The JavaScript stack, 64 to 8192."`
	CallLimitMs int `toml:"call_limit_ms" doc:"Processor time after which one call is interrupted, 10 to 600000."`
}

// Budget holds the gates on cost.
type Budget struct {
	FrameMeanMs        float64 `toml:"frame_mean_ms" doc:"Each scenario's mean frame time, as estimated on the watch, must be below this."`
	FrameP95Ms         float64 `toml:"frame_p95_ms" doc:"Each scenario's 95th percentile frame time, as estimated on the watch, must be below this."`
	BundleKiB          float64 `toml:"bundle_kib" doc:"The largest bundle."`
	WatchCalibrationMs float64 `toml:"watch_calibration_ms" doc:"The time of the calibration workload on the slowest watch that you support. The self-test prints it."`
}

// Phone is about an Expo app's own build of the core.
type Phone struct {
	App    string `toml:"app" doc:"The folder of the app's package.json, if it is not this one."`
	Replay bool   `toml:"replay" doc:"Whether to build the core with the app's Metro, replay that, and compile it with hermesc."`
}

// QuickJS says where to fetch the engine.
type QuickJS struct {
	Sources []string `toml:"sources" doc:"Tried in order: upstream, pip, a folder, an archive or a URL."`
}

// referenceWatchMs is an estimate for the first Pixel Watch, whose Cortex-A53
// runs at 1.15 GHz. docs/budget.md derives it.
const referenceWatchMs = 2.9

// Default returns the settings of an empty caliber.toml.
func Default() *Config {
	return &Config{
		Core: Core{
			Scenarios: []string{"scenarios/*.toml"},
			Define:    map[string]string{"process.env.NODE_ENV": `"production"`},
		},
		Screen:  Screen{Width: 64, Height: 64, Sprites: "assets/sprites"},
		Host:    Host{MemoryMiB: 32, StackKiB: 256, CallLimitMs: 2000},
		Budget:  Budget{FrameMeanMs: 5, FrameP95Ms: 8, BundleKiB: 1024, WatchCalibrationMs: referenceWatchMs},
		Phone:   Phone{App: ".", Replay: true},
		QuickJS: QuickJS{Sources: []string{"upstream", "pip"}},
	}
}

// Load reads the caliber.toml in dir.
func Load(dir string) (*Config, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	data, err := fsx.ReadFile(filepath.Join(root, FileName), tomlfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Diagnostic{
			Severity: diag.Fatal, Name: "config", Message: "there is no " + FileName + " in " + root,
			Fix: "run the init target to set this folder up, or run in the project's folder",
		}
	} else if err != nil {
		return nil, err
	}
	return Parse(root, data)
}

// Parse reads the text of the caliber.toml in root.
func Parse(root string, data []byte) (*Config, error) {
	c := Default()
	file, err := tomlfile.Decode(FileName, data, c)
	if err != nil {
		return nil, err
	}
	c.Root, c.Digest, c.File = root, fsx.Digest(fsx.Text(data)), file
	c.check()
	c.checkTargets()
	c.checkMovement()
	if err := file.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// HasCore reports whether the project has a TypeScript core. One with only
// kernels or twins has none.
func (c *Config) HasCore() bool { return c.Core.Entry != "" }

// Path returns the absolute form of a path in the project.
func (c *Config) Path(name string) string { return fsx.Abs(c.Root, name) }

// Limits returns the settings under which pxhost runs the core.
func (c *Config) Limits() host.Limits {
	return host.Limits{
		Width: c.Screen.Width, Height: c.Screen.Height,
		HeapBytes: c.Host.MemoryMiB << 20, StackBytes: c.Host.StackKiB << 10, CallLimitMs: c.Host.CallLimitMs,
	}
}

type key = tomlfile.Key

func (c *Config) check() {
	describesCore := c.File.Has(key{"core"}) || len(c.Targets) > 0
	if !c.HasCore() && (describesCore || len(c.Kernels)+len(c.Twins) == 0) {
		c.File.Problem(key{"core", "entry"}, `add entry = "src/core/index.ts" under [core]`, "core.entry is missing")
	}
	for name, command := range c.Engines {
		at := key{"engines", name}
		if name == "node" || name == "quickjs" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			c.File.Problem(at, "use lower-case letters and digits, other than node and quickjs", "%q cannot name an engine", name)
		} else if len(command) == 0 {
			c.File.Problem(at, `write it like bun = ["bun"]`, "%s has no command", at)
		}
	}
	if at := (key{"phone", "app"}); c.File.Has(at) && !fsx.Exists(filepath.Join(c.Path(c.Phone.App), "package.json")) {
		c.File.Problem(at, "give the path of the app's folder, from this one", "there is no package.json in %s", c.Phone.App)
	}
	c.checkGlobs(key{"core", "allow"}, c.Core.Allow)
	c.checkGlobs(key{"core", "allow_require"}, c.Core.AllowRequire)
	c.checkGlobs(key{"core", "deny"}, c.Core.Deny)
	c.checkGlobs(key{"core", "scenarios"}, c.Core.Scenarios)
	c.checkRange(key{"screen", "width"}, c.Screen.Width, 1, 1024)
	c.checkRange(key{"screen", "height"}, c.Screen.Height, 1, 1024)
	c.checkRange(key{"host", "memory_mib"}, c.Host.MemoryMiB, 1, 1024)
	c.checkRange(key{"host", "stack_kib"}, c.Host.StackKiB, 64, 8192)
	c.checkRange(key{"host", "call_limit_ms"}, c.Host.CallLimitMs, 10, 600_000)
	c.checkPositive(key{"budget", "frame_mean_ms"}, c.Budget.FrameMeanMs)
	c.checkPositive(key{"budget", "frame_p95_ms"}, c.Budget.FrameP95Ms)
	c.checkPositive(key{"budget", "watch_calibration_ms"}, c.Budget.WatchCalibrationMs)
	c.checkPositive(key{"budget", "bundle_kib"}, c.Budget.BundleKiB)
}

func (c *Config) checkGlobs(at key, globs []string) {
	for i, glob := range globs {
		// A glob that can match nothing would make deny a silent no-op.
		if glob == "" || filepath.IsAbs(glob) || glob[0] == '!' || hasBackslashSeparator(glob) || !doublestar.ValidatePattern(glob) {
			c.File.Problem(at.With(strconv.Itoa(i)), `write it like "src/phone/**": relative to `+FileName+", with forward slashes",
				"%q is not a valid glob", glob)
		}
	}
}

// hasBackslashSeparator tells a Windows path from a glob that escapes one of
// its special characters.
func hasBackslashSeparator(glob string) bool {
	for i := 0; i < len(glob)-1; i++ {
		if glob[i] == '\\' && !strings.ContainsRune("[]{}?", rune(glob[i+1])) {
			return true
		}
	}
	return false
}

func (c *Config) checkRange(at key, value, least, most int) {
	if value < least || value > most {
		c.File.Problem(at, "choose a value in that range", "%s is %d, but must be from %d to %d", at, value, least, most)
	}
}

func (c *Config) checkPositive(at key, value float64) {
	if !(value > 0) || math.IsInf(value, 0) {
		c.File.Problem(at, "choose a number above 0", "%s is %v", at, value)
	}
}
