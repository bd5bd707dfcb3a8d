// Package replay plays scenarios on JavaScript engines. Every engine reads the
// same events and writes the same trace, so all that is judged is judged here,
// once.
package replay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/host"
	"github.com/caliber/caliber/internal/tool"
	"github.com/caliber/caliber/templates"
)

// Engine is a JavaScript engine with a core ready to load.
type Engine struct {
	Name    string
	Limits  host.Limits
	Command func(context.Context) *exec.Cmd
}

// patience is how long an engine may go without finishing a frame. pxhost
// interrupts a runaway call well before that, and can say where it was.
func (e Engine) patience() time.Duration {
	return 3*time.Second + 2*time.Duration(e.Limits.CallLimitMs)*time.Millisecond
}

// Node returns the reference engine. It keeps its files in dir.
func Node(node tool.Tool, dir string, code []byte, limits host.Limits) (Engine, error) {
	paths, err := lay(dir, "core.js", code, "replay.cjs")
	args := slices.Concat([]string{
		// V8 needs more than QuickJS for the same objects; this only stops a leak.
		"--max-old-space-size=" + strconv.Itoa(256+4*limits.HeapBytes>>20),
		paths[2], paths[0], paths[1],
	}, numbers(limits.Width, limits.Height))
	return Engine{"Node", limits, func(ctx context.Context) *exec.Cmd {
		cmd := node.Command(ctx, args...)
		// A golden must not depend on what a shell preloads.
		cmd.Env = slices.DeleteFunc(cmd.Env, func(entry string) bool { return strings.HasPrefix(entry, "NODE_OPTIONS=") })
		return cmd
	}}, err
}

// QuickJS returns the engine that ships: bytecode on pxhost, in the given pxrun.
// It keeps its files in dir.
func QuickJS(pxrun tool.Tool, dir string, bytecode []byte, limits host.Limits) (Engine, error) {
	paths, err := lay(dir, "core.qjsc", bytecode)
	args := slices.Concat([]string{"replay"}, paths,
		numbers(limits.Width, limits.Height, limits.HeapBytes, limits.StackBytes, limits.CallLimitMs))
	return Engine{"QuickJS", limits, func(ctx context.Context) *exec.Cmd { return pxrun.Command(ctx, args...) }}, err
}

// lay writes a core, world.js and any further templates, and returns their paths
// in that order.
func lay(dir, name string, core []byte, more ...string) ([]string, error) {
	paths := []string{filepath.Join(dir, name)}
	err := fsx.WriteFile(paths[0], core, 0o644)
	for _, name := range append([]string{"world.js"}, more...) {
		path := filepath.Join(dir, name)
		paths = append(paths, path)
		err = errors.Join(err, fsx.WriteFile(path, templates.Read("replay/"+name), 0o644))
	}
	return paths, err
}

func numbers(values ...int) (texts []string) {
	for _, value := range values {
		texts = append(texts, strconv.Itoa(value))
	}
	return texts
}

// Thrown is an engine's report of an error in the core: a message, and then a
// stack trace whose positions are in the bundle.
type Thrown string

func (t Thrown) Error() string { return string(t) }

// Compile returns the bytecode of a bundle.
func Compile(ctx context.Context, pxrun tool.Tool, code []byte) ([]byte, error) {
	cmd := pxrun.Command(ctx, "compile")
	cmd.Stdin = bytes.NewReader(code)
	bytecode, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil, Thrown(exit.Stderr)
	} else if err != nil {
		return nil, fmt.Errorf("compiling the bundle to bytecode: %w", err)
	}
	return bytecode, nil
}
