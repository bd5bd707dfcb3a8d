package replay

import (
	"cmp"
	"fmt"

	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/host"
)

// The share of each limit that a replay may use. The same recursion takes more
// stack on a watch than under some desktop compilers, which TestStackHeadroom
// measures; and allocators round sizes differently.
const (
	StackShare = 0.5
	HeapShare  = 0.75
)

// TooClose starts the Thrown of a replay that left too little headroom.
const TooClose = "too close to the limit"

// headroom refuses a replay that fits here but might not on a watch.
func (s Stats) headroom(limits host.Limits) error {
	tooClose := func(what string, used int64, limit int, share float64, key string) error {
		if float64(used) <= float64(limit)*share {
			return nil
		}
		return Thrown(fmt.Sprintf("%s: the %s reached %s of %s, and over %.0f%% here may not fit on a watch; use less, or raise host.%s",
			TooClose, what, fsx.Size(used), fsx.Size(limit), share*100, key))
	}
	return cmp.Or(
		tooClose("stack", s.PeakStack, limits.StackBytes, StackShare, "stack_kib"),
		tooClose("heap", s.PeakHeap, limits.HeapBytes, HeapShare, "memory_mib"))
}
