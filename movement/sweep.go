package movement

const (
	// whole is all of a leg. Parts of it are precise to a fine unit.
	whole = 1 << 28

	// A move has at most this many straight legs, with a contact between each.
	legs = 4

	// Each leg may sink this many fine units deeper than the one before, so
	// that rounding never makes the wall that it follows, or a flush seam in
	// it, a new contact. All together stay under half a thousandth.
	slack = 6
)

// part is scale by n/whole, which needs no division.
func (p Point) part(n int64) Point {
	return Point{int32(int64(p.X) * n / whole), int32(int64(p.Z) * n / whole)}
}

// slide follows the wish from the start, turning along whatever it meets, and
// returns where it ends. All are in fine units.
func (a actor) slide(wish Point, boxes []Box, circles []Circle) Point {
	at, leg := a.start, wish
	for n := range int32(legs) {
		to := at.add(leg).clamp(a.bound * fine)
		leg = to.sub(at)
		part := int64(whole)
		var normal Point
		for i := a.first; i < a.end; i++ {
			if a.set&bit(i) == 0 {
				continue
			}
			if core, clearance := a.obstacle(i, boxes, circles); clearance > 0 {
				if t, away := core.contact(clearance-slack*(n+1), at, leg, part); t < part {
					part, normal = t, away
				}
			}
		}
		if part == whole {
			return to
		}
		at = at.add(leg.part(part))

		// Turning the wish, and not the last leg, keeps the actor from being
		// led backwards out of a corner.
		wish = wish.part(whole - part)
		tangent := Point{-normal.Z, normal.X}
		length := tangent.length()
		leg = tangent.scale(wish.dot(tangent)/length, length)
	}
	return at
}

// contact returns the part of the leg after which the actor is at the clearance
// from b, and the way from b to it there. A part of limit or more is a miss.
//
// It advances to the tangent at b's nearest point, again and again. The shape
// is convex, so this never overshoots, however long the leg or thin the wall.
func (b Box) contact(clearance int32, from, leg Point, limit int64) (part int64, away Point) {
	for part < limit {
		away = b.offset(from.add(leg.part(part)))
		towards := -leg.dot(away)
		if towards <= 0 {
			break
		}
		distance := away.length()
		room := distance - int64(clearance)
		next := part + room*whole/(towards/distance+1)
		if room <= 0 && next < limit {
			return part, away
		}
		part = next
	}
	return limit, away
}
