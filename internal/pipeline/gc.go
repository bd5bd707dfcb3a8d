package pipeline

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// postponeGC puts off the first collection until the heap is large. Most runs
// end before that, and collecting their first few megabytes again and again
// takes a third of the time that bundling does.
var postponeGC = sync.OnceFunc(func() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(128<<20)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
})
