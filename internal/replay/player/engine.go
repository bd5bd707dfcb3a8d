// Package player plays scenarios on JavaScript engines. Every engine reads the
// same events and writes the same trace, so all that is judged is judged here,
// once.
package player

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/script"
	"github.com/caliber/caliber/internal/base/tool"
	"github.com/caliber/caliber/internal/engine/host"
	"github.com/caliber/caliber/templates"
)

// Engine is a JavaScript engine with a core ready to load.
type Engine struct {
	Name   string
	Limits host.Limits
	// SeeScenes makes Record sum up the scenes.
	SeeScenes bool
	// Timed makes Record calibrate the times. It is for QuickJS.
	Timed bool
	// Relaunches makes Record also start from each scenario's final save.
	Relaunches bool
	// TriesExtraSaves makes RecordAll play each scenario again with more saves, as an
	// app makes them. One replay cannot serve for both: a save() that sorts or flushes
	// something would hide a disagreement, a slow frame or a full heap.
	TriesExtraSaves bool
	// RefusesNaN makes Record fail on a NaN, a Map or a Set in a save. It is for Node.
	RefusesNaN bool
	// Command starts a process that reads events from standard input.
	Command func(context.Context) *exec.Cmd
	// isNode is set for Node, which SIGINT makes print its stack and end.
	isNode bool
	// once is set in place of Command for a shell that takes a single script.
	once func(ctx context.Context, events string) (cmd *exec.Cmd, file string, err error)
}

// patience is how long an engine may go without finishing a frame. pxhost
// interrupts a runaway call well before that, and can say where it was.
func (e Engine) patience() time.Duration {
	return 3*time.Second + 2*time.Duration(e.Limits.CallLimitMs)*time.Millisecond
}

// memoryLimit stops a leak on an engine that has no limit of its own. V8 needs
// more than QuickJS for the same objects.
func (e Engine) memoryLimit() int { return 512<<20 + 4*e.Limits.HeapBytes }

// Node returns the reference engine. It keeps its files in dir.
func Node(node tool.Tool, dir string, code []byte, limits host.Limits) (Engine, error) {
	core, coreErr := lay(dir, "core.js", code)
	world, worldErr := lay(dir, "world.js", templates.Read("replay/world.js"))
	loop, loopErr := lay(dir, "replay.cjs", script.Bundle("replay/node.js"))
	e := Engine{Name: "Node", Limits: limits, isNode: true}
	args := append([]string{"--trace-sigint", "--max-old-space-size=" + strconv.Itoa(e.memoryLimit()>>21), loop, core, world}, numbers(limits.Width, limits.Height)...)
	e.Command = func(ctx context.Context) *exec.Cmd { return node.EngineCommand(ctx, args...) }
	return e, errors.Join(coreErr, worldErr, loopErr)
}

// SharingRealm returns an engine that takes half the time for many short scripts, if it is
// Node. A core that changes a global then sees that at its next start, so only a
// fresh realm can confirm a fault.
func (e Engine) SharingRealm() Engine {
	if fresh := e.Command; e.isNode {
		e.Command = func(ctx context.Context) *exec.Cmd {
			cmd := fresh(ctx)
			cmd.Args = append(cmd.Args, "shared")
			return cmd
		}
	}
	return e
}

// QuickJSName is the Name of the engine that ships.
const QuickJSName = "QuickJS"

// QuickJS returns the engine that ships: bytecode on pxhost, in the given pxrun.
// It keeps its files in dir.
func QuickJS(pxrun tool.Tool, dir string, bytecode []byte, limits host.Limits) (Engine, error) {
	core, coreErr := lay(dir, "core.qjsc", bytecode)
	world, worldErr := lay(dir, "world.js", templates.Read("replay/world.js"))
	args := append([]string{"replay", core, world}, numbers(limits.Width, limits.Height, limits.HeapBytes, limits.StackBytes, limits.CallLimitMs)...)
	command := func(ctx context.Context) *exec.Cmd { return pxrun.EngineCommand(ctx, args...) }
	return Engine{Name: QuickJSName, Limits: limits, Command: command}, errors.Join(coreErr, worldErr)
}

func lay(dir, name string, parts ...[]byte) (string, error) {
	path := filepath.Join(dir, name)
	return path, fsx.WriteFile(path, slices.Concat(parts...))
}

func numbers(values ...int) (texts []string) {
	for _, value := range values {
		texts = append(texts, strconv.Itoa(value))
	}
	return texts
}
