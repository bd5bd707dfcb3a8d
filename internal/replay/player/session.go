package player

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/engine/host"
)

// Session is an engine's process. It plays one script after another, each in a
// fresh realm, so that many scenarios pay for one start.
type Session struct {
	engine Engine
	ctx    context.Context
	file   string // what a shell was last given

	// These belong to the running process, if there is one.
	cmd     *exec.Cmd
	kill    context.CancelCauseFunc
	cause   func() error
	input   io.WriteCloser
	output  *bufio.Reader
	stderr  *head
	hung    *atomic.Bool
	waiting atomic.Int64 // counts up around each wait for a frame, so odd means waiting
}

// Open returns a session, whose process starts with the first Play.
func (e Engine) Open(ctx context.Context) *Session { return &Session{engine: e, ctx: ctx} }

// Play starts a script. Read the trace to its end, or close the session, before
// the next.
func (s *Session) Play(events ...string) *Trace {
	if s.engine.once == nil {
		return s.Begin(append(events, "\x00")...)
	}
	s.Close()
	t := newTrace(s)
	t.err = s.start(func(ctx context.Context) (cmd *exec.Cmd, err error) {
		cmd, s.file, err = s.engine.once(ctx, strings.Join(events, ""))
		return cmd, err
	})
	return t
}

// Begin starts a script that goes on, through Feed, until the session closes.
// It is for Node and QuickJS.
func (s *Session) Begin(events ...string) *Trace {
	t := newTrace(s)
	if s.cmd == nil {
		t.err = s.start(func(ctx context.Context) (*exec.Cmd, error) { return s.engine.Command(ctx), nil })
	}
	t.Feed(events...)
	return t
}

// Feed plays more events. Read the frames of earlier ones first.
func (t *Trace) Feed(events ...string) {
	if input := t.session.input; t.err == nil && slices.Max(events) != "" {
		go func() {
			batch := bufio.NewWriterSize(input, 16<<10)
			for _, part := range append(events, "\x00") {
				_, _ = batch.WriteString(part) // If the engine dies, reading the trace says why.
			}
			_ = batch.Flush()
		}()
	}
}

// maxLine bounds a save or a scene.
const maxLine = 64 << 20

func (s *Session) start(command func(context.Context) (*exec.Cmd, error)) error {
	ctx, kill := context.WithCancelCause(s.ctx)
	cmd, err := command(ctx)
	if err != nil {
		kill(nil)
		return err
	}
	s.stderr = &head{}
	cmd.Stderr = s.stderr
	input, inErr := cmd.StdinPipe()
	output, outErr := cmd.StdoutPipe()
	if err = cmp.Or(inErr, outErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill(nil)
		return fmt.Errorf("starting %s: %w", s.engine.Name, err)
	}
	s.cmd, s.kill, s.input = cmd, kill, input
	s.cause = func() error { return context.Cause(ctx) }
	s.output = bufio.NewReaderSize(output, 64<<10)
	s.hung = new(atomic.Bool)
	go s.watch(ctx, cmd.Process, s.hung, kill)
	return nil
}

// readLine returns a line of the trace with its newline, or nil at the end. A long one is
// gathered in pieces, so that no buffer of its size outlives it.
func (s *Session) readLine() []byte {
	var pieces [][]byte
	for size := 0; size <= maxLine; {
		piece, err := s.output.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			pieces, size = append(pieces, bytes.Clone(piece)), size+len(piece)
		case err != nil:
			return nil
		case pieces == nil:
			return piece
		default:
			return slices.Concat(append(pieces, piece)...)
		}
	}
	s.kill(host.Thrown("a save or a scene is over the limit of " + fsx.Size(maxLine)))
	return nil
}

// died explains why the trace ended early.
func (s *Session) died() error {
	exit := s.cmd.Wait()
	cause, stderr := s.cause(), strings.TrimSpace(string(*s.stderr))
	s.kill(nil)
	s.cmd = nil
	switch {
	case s.hung.Load():
		return s.engine.hang(stderr)
	case cause != nil:
		return cause
	case strings.Contains(stderr, "heap out of memory"):
		return outOfMemory
	case isFault(exit):
		return host.Thrown(fmt.Sprintf("%s (%v)\n%s", crashed, exit, stderr))
	}
	return host.Thrown(fmt.Sprintf("the engine stopped (%v)\n%s", cmp.Or(exit, io.ErrUnexpectedEOF), stderr))
}

const crashed = "the engine crashed"

// IsCrash reports whether the engine's own process failed, as opposed to the core.
func IsCrash(thrown host.Thrown) bool { return strings.HasPrefix(string(thrown), crashed) }

// isFault reports whether a process was ended by a signal that only a bug raises.
func isFault(exit error) bool {
	ended, ok := errors.AsType[*exec.ExitError](exit)
	if !ok {
		return false
	}
	status, ok := ended.Sys().(syscall.WaitStatus)
	return ok && status.Signaled() && slices.Contains([]syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGABRT, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP}, status.Signal())
}

// Close kills the process. The session can play again, in a new one.
func (s *Session) Close() {
	if s.cmd != nil {
		s.kill(nil)
		_ = s.cmd.Wait() // it was killed
		s.cmd = nil
	}
	if s.file != "" {
		_ = os.Remove(s.file) // one that stays is only litter
		s.file = ""
	}
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), 4096-len(*h))]...)
	return len(p), nil
}
