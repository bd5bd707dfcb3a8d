package replay

import (
	"context"
	"fmt"
	"os"
	"time"
)

// watch kills an engine that keeps us waiting for one frame, or eats memory.
// It counts ticks and not time, so a laptop's sleep is no hang.
func (s *Session) watch(ctx context.Context, pid int, kill context.CancelCauseFunc) {
	const tick = 50 * time.Millisecond
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for last, stuck := int64(0), time.Duration(0); stuck < s.engine.patience(); {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if resident(pid) > s.engine.memoryLimit() {
			kill(outOfMemory)
			return
		}
		now := s.waiting.Load()
		if stuck += tick; now != last || now%2 == 0 {
			last, stuck = now, 0
		}
	}
	kill(Thrown(fmt.Sprintf("interrupted: no frame finished in %s; look for an endless loop", s.engine.patience())))
}

const outOfMemory = Thrown("out of memory: the core holds far more than a watch allows")

// resident returns the memory that a process holds, or 0 off Linux. Node's own
// limit leaves out typed arrays.
func resident(pid int) int {
	var size, pages int
	if statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid)); err == nil {
		_, _ = fmt.Sscan(string(statm), &size, &pages)
	}
	return pages * os.Getpagesize()
}
