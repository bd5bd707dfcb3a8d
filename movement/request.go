package movement

// The limits within which nothing overflows, and the line protocol's defaults.
const (
	Limit        = 4_000_000     // of any coordinate, radius or step: 4000 units
	MaxAzimuth   = 2_000_000_000 // either way: over 5000 turns
	MaxObstacles = 16384         // boxes and circles together

	DefaultRadius = 400
	DefaultBound  = 50_000
)

// Point is a position or an offset on the ground.
type Point struct{ X, Z int32 }

// Box is an obstacle with its sides along the axes. It may have no thickness.
type Box struct{ MinX, MinZ, MaxX, MaxZ int32 }

// Circle is a round obstacle.
type Circle struct{ X, Z, R int32 }

// Mode says where a move's direction comes from.
type Mode int32

const (
	// Walk heads for Request.Target, and does not pass it.
	Walk Mode = 0
	// Keys follows Request.Keys, turned by Request.Azimuth.
	Keys Mode = 1
)

// Request is one move. Its fields are in the order of the line protocol.
type Request struct {
	Position Point
	Mode     Mode
	Keys     Point // only its direction counts
	Azimuth  int32 // of the camera
	Target   Point // relative to Position
	Step     int32 // the furthest that the actor moves
	Radius   int32 // of the actor; 0 counts as 1
	Bound    int32 // the actor's centre stays within ±Bound on both axes
}

// Problem says why a request was refused.
type Problem int32

// The problems, in the order in which they are looked for.
const (
	None Problem = iota
	BadPosition
	BadMode
	BadKeys
	BadAzimuth
	BadTarget
	BadStep
	BadRadius
	BadBound
	TooMany
	BadBox
	BadCircle
)

// Result is the answer of [Move]. To is set only if Problem is None.
type Result struct {
	To      Point
	Problem Problem
	Index   int32 // of the box or circle at fault
}

func (r Request) problem() Problem {
	switch {
	case !r.Position.within(Limit):
		return BadPosition
	case r.Mode != Walk && r.Mode != Keys:
		return BadMode
	case !r.Keys.within(Limit):
		return BadKeys
	case r.Azimuth < -MaxAzimuth || r.Azimuth > MaxAzimuth:
		return BadAzimuth
	case !r.Target.within(2 * Limit):
		return BadTarget
	case r.Step < 0 || r.Step > Limit:
		return BadStep
	case r.Radius < 0 || r.Radius > Limit:
		return BadRadius
	case r.Bound < 1 || r.Bound > Limit:
		return BadBound
	}
	return None
}
