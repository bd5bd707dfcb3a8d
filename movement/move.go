package movement

// During a move, positions are in fine units, 64 to a thousandth, so that
// rounding happens once, at the end.
const (
	fineBits = 6
	fine     = 1 << fineBits
)

// actor is what stays the same throughout a move.
type actor struct {
	start         Point // in fine units
	radius, bound int32

	// Obstacles are numbered with the boxes first. Those within reach are in
	// the span from first to end, and have their number modulo 32 in the set.
	first, end int32
	set        uint32
}

func bit(i int32) uint32 { return 1 << (i & 31) }

// Move is [Step] with its error as a value, which is how a kernel calls it.
func Move(r Request, boxes []Box, circles []Circle) Result {
	problem := r.problem()
	if problem == None && int64(len(boxes))+int64(len(circles)) > MaxObstacles {
		problem = TooMany
	}
	if problem != None {
		return Result{Problem: problem}
	}

	start := r.Position.clamp(r.Bound)
	a := actor{start: start.times(fine), radius: max(r.Radius, 1), bound: r.Bound, first: MaxObstacles}
	reach := r.Step + a.radius + 2

	// Most of a step's time goes here, so one pass both checks the obstacles
	// and finds the near ones.
	for i, b := range boxes {
		if !ordered(b.MinX, b.MaxX) || !ordered(b.MinZ, b.MaxZ) {
			return Result{Problem: BadBox, Index: int32(i)}
		}
		if between(start.X, b.MinX-reach, b.MaxX+reach) && between(start.Z, b.MinZ-reach, b.MaxZ+reach) {
			n := int32(i)
			a.first, a.end, a.set = min(a.first, n), n+1, a.set|bit(n)
		}
	}
	for i, c := range circles {
		if !between(c.X, -Limit, Limit) || !between(c.Z, -Limit, Limit) || !between(c.R, 0, Limit) {
			return Result{Problem: BadCircle, Index: int32(i)}
		}
		if r := c.R + reach; between(start.X-c.X, -r, r) && between(start.Z-c.Z, -r, r) {
			n := int32(len(boxes)) + int32(i)
			a.first, a.end, a.set = min(a.first, n), n+1, a.set|bit(n)
		}
	}

	// The tip of a sharp wedge may hold no whole thousandth to stand on. A
	// shorter move then gets near it, and no move at all always succeeds.
	for wish := r.wish(); ; wish = wish.scale(1, 2) {
		if to, ok := a.settle(a.slide(wish, boxes, circles), r.Step, boxes, circles); ok {
			return Result{To: to}
		}
	}
}

// obstacle describes boxes and circles alike, in fine units: the actor's centre
// must keep the clearance from the core. It is 0 for an obstacle to ignore.
func (a actor) obstacle(i int32, boxes []Box, circles []Circle) (core Box, clearance int32) {
	var r int32
	if i < int32(len(boxes)) {
		core = boxes[i]
	} else {
		c := circles[i-int32(len(boxes))]
		core, r = Box{c.X, c.Z, c.X, c.Z}, c.R*fine
	}
	core = Box{core.MinX * fine, core.MinZ * fine, core.MaxX * fine, core.MaxZ * fine}
	away := core.offset(a.start)
	clearance = r + a.radius*fine
	switch square := away.dot(away); {
	case square < int64(r)*int64(r):
		clearance = 0 // The centre began inside, and may leave in any direction.
	case square < int64(clearance)*int64(clearance):
		// The actor began overlapping, and may go no deeper than it is.
		if clearance = int32(away.length()); int64(clearance)*int64(clearance) > square {
			clearance--
		}
	}
	return core, clearance
}

// settle rounds a position in fine units to the nearest whole thousandth where
// the actor may stand, looking no further than the next one.
func (a actor) settle(exact Point, step int32, boxes []Box, circles []Circle) (best Point, ok bool) {
	rounded := Point{(exact.X + fine/2) >> fineBits, (exact.Z + fine/2) >> fineBits}
	if a.fits(rounded, boxes, circles) {
		return rounded, true
	}
	furthest := int64((step + 1) * fine)
	var least int64
	for i := range int32(9) {
		p := Point{rounded.X + i%3 - 1, rounded.Z + i/3 - 1}
		miss, moved := p.times(fine).sub(exact), p.times(fine).sub(a.start)
		cost := miss.dot(miss)
		if (!ok || cost < least) && moved.dot(moved) <= furthest*furthest && a.fits(p, boxes, circles) {
			best, least, ok = p, cost, true
		}
	}
	return best, ok
}

// fits is exact. Every position that Move returns has passed it.
func (a actor) fits(p Point, boxes []Box, circles []Circle) bool {
	for i := a.first; i < a.end; i++ {
		if a.set&bit(i) != 0 {
			core, clearance := a.obstacle(i, boxes, circles)
			if away := core.offset(p.times(fine)); away.dot(away) < int64(clearance)*int64(clearance) {
				return false
			}
		}
	}
	return p.within(a.bound)
}
