package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"

	"github.com/caliber/caliber/internal/base/tool"
)

// Thrown is an engine's report of an error in the core: a message, and then a
// stack trace whose positions are in the bundle.
type Thrown string

func (t Thrown) Error() string { return string(t) }

// Compile returns the bytecode of a script that does not ship.
func Compile(ctx context.Context, pxrun tool.Tool, code []byte) ([]byte, error) {
	return CompileAs(ctx, pxrun, "core.js", code)
}

// CompileAs returns the bytecode of a script, whose stack traces call it by the given name.
func CompileAs(ctx context.Context, pxrun tool.Tool, name string, code []byte) ([]byte, error) {
	cmd := pxrun.Command(ctx, "compile", name)
	cmd.Stdin = bytes.NewReader(code)
	bytecode, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil, Thrown(exit.Stderr)
	} else if err != nil {
		return nil, fmt.Errorf("compiling the bundle to bytecode: %w", err)
	}
	return bytecode, nil
}
