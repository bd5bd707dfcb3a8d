package player

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/caliber/caliber/internal/engine/host"
)

// watch kills an engine that keeps us waiting for one frame, or eats memory.
// It counts ticks and not time, so a laptop's sleep is no hang.
func (s *Session) watch(ctx context.Context, process *os.Process, hung *atomic.Bool, kill context.CancelCauseFunc) {
	const tick = 50 * time.Millisecond
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for last, stuck := int64(0), time.Duration(0); stuck < s.engine.patience(); {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if resident(process.Pid) > s.engine.memoryLimit() {
			kill(outOfMemory)
			return
		}
		now := s.waiting.Load()
		if stuck += tick; now != last || now%2 == 0 {
			last, stuck = now, 0
		}
	}
	hung.Store(true)
	if s.engine.isNode && process.Signal(os.Interrupt) == nil {
		select {
		case <-ctx.Done():
		case <-time.After(2 * time.Second):
		}
	}
	kill(nil)
}

// hang returns the error of an engine that hung, with any stack that it printed.
func (e Engine) hang(stderr string) host.Thrown {
	text := fmt.Sprintf("interrupted: no frame finished in %s; look for an endless loop", e.patience())
	if start := strings.Index(stderr, "\n    at "); start >= 0 {
		text += stderr[start:]
	}
	return host.Thrown(text)
}

const outOfMemory = host.Thrown("out of memory: the core holds far more than a watch allows")

// resident returns the memory that a process holds, or 0 off Linux. Node's own
// limit leaves out typed arrays.
func resident(pid int) int {
	var size, pages int
	if statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid)); err == nil {
		_, _ = fmt.Sscan(string(statm), &size, &pages)
	}
	return pages * os.Getpagesize()
}
