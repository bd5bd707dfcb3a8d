package movement

const (
	quarterTurn = 90_000

	// Sines have 26 binary places. That keeps the longest step within a
	// thousandth, and products below 2^53, where JavaScript needs no BigInt.
	sineBits = 26
)

// sineSeries is the Taylor series of sin(t·π/2), from t^13 down to t.
var sineSeries = [...]int32{4, -242, 10767, -314187, 5348082, -43349917, 105414357}

// wish returns the move that the actor would make in the open, in fine units.
func (r Request) wish() Point {
	if r.Mode == Walk {
		if r.Target.dot(r.Target) <= int64(r.Step)*int64(r.Step) {
			return r.Target.times(fine)
		}
		return r.Target.resize(r.Step * fine)
	}
	keys := r.Keys.resize(r.Step * fine)
	sin, cos := sine(r.Azimuth), sine(r.Azimuth+quarterTurn)
	return Point{
		int32(keys.dot(Point{cos, sin}) >> sineBits),
		int32(keys.dot(Point{-sin, cos}) >> sineBits),
	}
}

// resize returns the offset of the given length in p's direction.
func (p Point) resize(length int32) Point {
	size := max(p.X, -p.X, p.Z, -p.Z)
	if size == 0 {
		return p
	}
	// A length is a whole number, so only a long offset's is precise.
	p = p.times(1 << 25 / size)
	return p.scale(int64(length), p.length())
}

func sine(angle int32) int32 {
	// Fold the angle into the quarter turn either side of zero.
	angle = (angle%(4*quarterTurn)+5*quarterTurn)%(4*quarterTurn) - quarterTurn
	angle = min(angle, 2*quarterTurn-angle)

	t := int64(angle) * (1 << sineBits) / quarterTurn
	square := t * t >> sineBits
	var sum int64
	for i := range sineSeries {
		sum = sum*square>>sineBits + int64(sineSeries[i])
	}
	return int32(sum * t >> sineBits)
}
