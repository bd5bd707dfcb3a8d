package movement_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	. "github.com/caliber/caliber/movement" //nolint:revive,staticcheck // As in step_test.go.
)

// dice draws lengths around one size, so that what it places is close enough
// to collide, whether that size is a few thousandths or the whole world.
type dice struct {
	*rand.Rand
	size int32
}

func (d dice) length() int32 { return d.Int32N(d.size + 1) }
func (d dice) signed() int32 { return d.Int32N(2*d.size+1) - d.size }
func (d dice) point() Point  { return Point{d.signed(), d.signed()} }

func (d dice) request() Request {
	return Request{
		Position: d.point(), Mode: Mode(d.IntN(2)), Keys: d.point(), Azimuth: d.Int32N(MaxAzimuth) - d.Int32N(MaxAzimuth),
		Target: Point{2 * d.signed(), 2 * d.signed()}, Step: d.length(), Radius: d.length() >> d.IntN(8), Bound: d.size,
	}
}

func (d dice) obstacles(n int) (boxes []Box, circles []Circle) {
	for range n {
		p, w, h := d.point(), d.length()>>d.IntN(12), d.length()>>d.IntN(4)
		if d.IntN(2) == 0 {
			boxes = append(boxes, Box{p.X, p.Z, min(p.X+w, Limit), min(p.Z+h, Limit)})
		} else {
			circles = append(circles, Circle{p.X, p.Z, h / 2})
		}
	}
	return boxes, circles
}

// check tries a property on 300 scenes for each of rapid's draws.
func check(t *testing.T, property func(*rapid.T, dice)) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int32{20, 500, 5000, 50_000, 1_000_000, Limit}).Draw(t, "size")
		d := dice{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), size}
		for range 300 {
			property(t, d)
		}
	})
}

func step(t *rapid.T, r Request, boxes []Box, circles []Circle) Point {
	to, err := Step(r, boxes, circles)
	if err != nil {
		t.Fatalf("%+v %v %v: %v", r, boxes, circles, err)
	}
	return to
}

func distance(p, q Point) float64 { return math.Hypot(float64(p.X-q.X), float64(p.Z-q.Z)) }

func overlaps(p Point, b Box, radius int32) bool {
	x, z := int64(max(b.MinX-p.X, 0, p.X-b.MaxX)), int64(max(b.MinZ-p.Z, 0, p.Z-b.MaxZ))
	return x*x+z*z < int64(radius)*int64(radius)
}

// model is the move in the open, in float64.
func model(r Request) (x, z float64) {
	x, z = float64(r.Target.X), float64(r.Target.Z)
	length := min(float64(r.Step), math.Hypot(x, z))
	if r.Mode == Keys {
		sin, cos := math.Sincos(float64(r.Azimuth) / 1000 * math.Pi / 180)
		mx, mz := float64(r.Keys.X), float64(r.Keys.Z)
		x, z, length = mx*cos+mz*sin, -mx*sin+mz*cos, float64(r.Step)
	}
	if norm := math.Hypot(x, z); norm > 0 {
		return x / norm * length, z / norm * length
	}
	return 0, 0
}

func TestMatchesFloatModelInTheOpen(t *testing.T) {
	check(t, func(t *rapid.T, d dice) {
		r := d.request()
		if d.IntN(2) == 0 {
			r.Keys = Point{d.Int32N(3) - 1, d.Int32N(3) - 1}
		}
		x, z := model(r)
		bound := float64(r.Bound)
		x, z = min(max(x+float64(r.Position.X), -bound), bound), min(max(z+float64(r.Position.Z), -bound), bound)
		if to := step(t, r, nil, nil); math.Hypot(float64(to.X)-x, float64(to.Z)-z) > 2 {
			t.Fatalf("%+v: got %v, the model gives %.2f %.2f", r, to, x, z)
		}
	})
}

func checkLegal(t *rapid.T, r Request, boxes []Box, circles []Circle) Point {
	to := step(t, r, boxes, circles)
	fail := func(why string) { t.Fatalf("%+v %v %v: %v %s", r, boxes, circles, to, why) }
	if distance(r.Position, to) > float64(r.Step)+1.5 {
		fail("is further than the step")
	}
	if r.Mode == Walk && distance(r.Position, to) > distance(Point{}, r.Target)+2 {
		fail("is past the target")
	}
	if max(to.X, -to.X, to.Z, -to.Z) > r.Bound {
		fail("is out of bounds")
	}
	for _, b := range boxes {
		if overlaps(to, b, r.Radius) && !overlaps(r.Position, b, r.Radius) {
			fail("is inside a box")
		}
	}
	for _, c := range circles {
		if b := (Box{c.X, c.Z, c.X, c.Z}); overlaps(to, b, c.R+r.Radius) && !overlaps(r.Position, b, c.R+r.Radius) {
			fail("is inside a circle")
		}
	}
	return to
}

func TestEndsWithinTheStepAndOutsideObstacles(t *testing.T) {
	check(t, func(t *rapid.T, d dice) {
		r := d.request()
		boxes, circles := d.obstacles(d.IntN(12))
		for range 4 { // The later steps begin in contact.
			r.Position = checkLegal(t, r, boxes, circles)
		}
	})
}

func TestFullWorldAtTheLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := dice{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), Limit}
		edge := func() int32 { return []int32{-Limit, 1 - Limit, 0, Limit}[d.IntN(4)] }
		r := d.request()
		r.Position, r.Step, r.Radius = Point{edge(), edge()}, Limit, max(edge(), 0)
		boxes, circles := d.obstacles(MaxObstacles - 1)
		checkLegal(t, r, boxes, append(circles, Circle{edge(), edge(), Limit}))
	})
}

func TestDoesNotTunnel(t *testing.T) {
	check(t, func(t *rapid.T, d dice) {
		r := d.request()
		r.Step = max(r.Step, d.Int32N(Limit))
		boxes, circles := d.obstacles(d.IntN(4))
		x := min(r.Position.X+1+d.length()/4, Limit)
		if to := step(t, r, append(boxes, Box{x, -Limit, x, Limit}), circles); to.X >= x && r.Position.X < x {
			t.Fatalf("%+v %v %v: %v is through the wall at %d", r, boxes, circles, to, x)
		}
	})
}

func TestSlidesAlongATiledWall(t *testing.T) {
	check(t, func(t *rapid.T, d dice) {
		r := d.request()
		r.Position, r.Step, r.Radius = Point{}, r.Step/2, r.Radius/2+1
		seam := d.signed() / 4
		x, z := model(r)
		to := step(t, r, []Box{{r.Radius, -Limit, Limit, seam}, {r.Radius, seam, Limit, Limit}}, nil)
		if math.Hypot(float64(to.X)-min(x, 0), float64(to.Z)-z) > 2 {
			t.Fatalf("%+v, seam %d: got %v, want %.2f %.2f", r, seam, to, min(x, 0), z)
		}
	})
}

func TestWalksRoundACircle(t *testing.T) {
	check(t, func(t *rapid.T, d dice) {
		c := Circle{0, 0, 100 + d.length()/8}
		reach := c.R + DefaultRadius
		// Dead centre there is no side to prefer, and the actor rightly stops.
		aside := (reach/10 + d.Int32N(reach/2)) * (1 - 2*d.Int32N(2))
		r := keys(Point{-2 * reach, aside}, Point{1, 0}, 0, reach/(2+d.Int32N(8)))
		r.Bound = Limit
		for n := 0; r.Position.X < reach; n++ {
			if r.Position = checkLegal(t, r, nil, []Circle{c}); n > 100 {
				t.Fatalf("%+v is stuck on %v", r, c)
			}
		}
	})
}

func TestLeavesAnObstacleThatItBeganIn(t *testing.T) {
	check(t, func(t *rapid.T, d dice) {
		r := d.request()
		half := d.size/4 + 2
		r.Position = Point{r.Position.X / 8, r.Position.Z / 8}
		want := step(t, r, nil, nil)
		if got := step(t, r, []Box{{-half, -half, half, half}}, []Circle{{0, 0, half}}); got != want {
			t.Fatalf("%+v: got %v from inside, want %v", r, got, want)
		}
		r = Request{Position: Point{half + 1, 0}, Target: Point{half, d.signed() / 4}, Step: d.size, Radius: half, Bound: Limit}
		want = step(t, r, nil, nil)
		if got := step(t, r, []Box{{-half, -half, half, half}}, []Circle{{0, 0, half}}); got != want {
			t.Fatalf("%+v: got %v from an overlap, want %v", r, got, want)
		}
	})
}
