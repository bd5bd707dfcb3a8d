package movement_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	. "github.com/caliber/caliber/movement" //nolint:revive,staticcheck // The tables read better without the prefix.
)

func ExampleStep() {
	wall := []Box{{MinX: 1000, MinZ: -5000, MaxX: 1200, MaxZ: 5000}}
	to, err := Step(Request{
		Mode:   Keys,
		Keys:   Point{X: 1000, Z: 1000},
		Step:   2000,
		Radius: DefaultRadius,
		Bound:  DefaultBound,
	}, wall, nil)
	fmt.Println(to, err)
	// Output: {600 1414} <nil>
}

func keys(from, direction Point, azimuth, step int32) Request {
	return Request{Position: from, Mode: Keys, Keys: direction, Azimuth: azimuth, Step: step, Radius: DefaultRadius, Bound: DefaultBound}
}

func walk(from, target Point, step int32) Request {
	return Request{Position: from, Target: target, Step: step, Radius: DefaultRadius, Bound: DefaultBound}
}

func TestStep(t *testing.T) {
	wall := []Box{{1000, -5000, 2000, 5000}}
	for _, c := range []struct {
		name    string
		request Request
		boxes   []Box
		circles []Circle
		want    Point
	}{
		{"plain move", walk(Point{}, Point{3000, 4000}, 500), nil, nil, Point{300, 400}},
		{"stops on the point", walk(Point{10, 10}, Point{30, -40}, 500), nil, nil, Point{40, -30}},
		{"no keys", keys(Point{7, 8}, Point{}, 30_000, 500), nil, nil, Point{7, 8}},
		{"camera rotation", keys(Point{}, Point{0, -1000}, 45_000, 1000), nil, nil, Point{-707, -707}},
		{"D at azimuth 90", keys(Point{}, Point{1000, 0}, 90_000, 500), nil, nil, Point{0, -500}},
		{"circle head on", walk(Point{}, Point{5000, 0}, 1000), nil, []Circle{{1500, 0, 500}}, Point{600, 0}},
		{"boundary", keys(Point{49_900, 0}, Point{1, 1}, 0, 1000), nil, nil, Point{50_000, 707}},
		{"begins out of bounds", walk(Point{60_000, 0}, Point{0, 100}, 100), nil, nil, Point{50_000, 100}},
		{"diagonal against a box", keys(Point{500, 0}, Point{1, 1}, 0, 1000), wall, nil, Point{600, 707}},
		{"flush seam", keys(Point{600, -300}, Point{1, 1}, 0, 1000), []Box{{1000, -5000, 2000, 0}, {1000, 0, 2000, 5000}}, nil, Point{600, 407}},
		{"inside corner", keys(Point{}, Point{2, 1}, 0, 9000), []Box{wall[0], {-5000, 1000, 5000, 2000}}, nil, Point{600, 600}},
		{"door of the actor's width", walk(Point{0, -2000}, Point{0, 4000}, 4000), []Box{{-3000, 0, -400, 100}, {400, 0, 3000, 100}}, nil, Point{0, 2000}},
		{"overlapping goes no deeper", keys(Point{700, 0}, Point{1, 1}, 0, 1000), wall, nil, Point{700, 707}},
	} {
		if got, err := Step(c.request, c.boxes, c.circles); got != c.want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", c.name, got, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, spoil := range map[Problem]func(*Request){
		BadPosition: func(r *Request) { r.Position.Z = math.MinInt32 },
		BadMode:     func(r *Request) { r.Mode = 2 },
		BadKeys:     func(r *Request) { r.Keys.X = Limit + 1 },
		BadAzimuth:  func(r *Request) { r.Azimuth = math.MaxInt32 },
		BadTarget:   func(r *Request) { r.Target.X = -2*Limit - 1 },
		BadStep:     func(r *Request) { r.Step = -1 },
		BadRadius:   func(r *Request) { r.Radius = Limit + 1 },
		BadBound:    func(r *Request) { r.Bound = 0 },
	} {
		r := walk(Point{}, Point{1, 1}, 1)
		spoil(&r)
		if _, err := Step(r, nil, nil); !errors.Is(err, Error{Problem: want}) {
			t.Errorf("got %v, want %v", err, Error{Problem: want})
		}
	}
	r := walk(Point{}, Point{1, 1}, 1)
	if _, err := Step(r, make([]Box, MaxObstacles), make([]Circle, 1)); !errors.Is(err, Error{Problem: TooMany}) {
		t.Errorf("too many obstacles: %v", err)
	}
	if _, err := Step(r, []Box{{}, {5, 0, 4, 0}}, nil); !errors.Is(err, Error{BadBox, 1}) {
		t.Errorf("an inverted box: %v", err)
	}
	_, err := Step(r, nil, []Circle{{}, {}, {0, 0, -1}})
	if want := "circles[2] must be x, z, r within ±4000 units, with r not negative"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestStepDoesNotAllocate(t *testing.T) {
	boxes, circles := []Box{{500, -900, 600, 900}}, []Circle{{0, 900, 300}}
	r := keys(Point{}, Point{1, 1}, 1234, 1000)
	if n := testing.AllocsPerRun(100, func() { _, _ = Step(r, boxes, circles) }); n != 0 {
		t.Errorf("%v allocations a step", n)
	}
}

func TestSqrt(t *testing.T) {
	for n, want := range map[int64]int64{0: 0, 1: 1, 3: 1, 999999: 999, 1000000: 1000, 2000000: 1414, 2002225: 1415, math.MaxInt64: 3037000499} {
		if got := Sqrt(n); got != want {
			t.Errorf("Sqrt(%d) = %d, want %d", n, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		root := rapid.Int64Range(1, 3037000499).Draw(t, "root")
		for _, n := range []int64{root*root - 1, root * root, rapid.Int64Min(0).Draw(t, "n")} {
			if got, want := Sqrt(n), new(big.Int).Sqrt(big.NewInt(n)).Int64(); got != want {
				t.Fatalf("Sqrt(%d) = %d, want %d", n, got, want)
			}
		}
	})
}
