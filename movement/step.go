//caliber:native

// Package movement moves a round actor among boxes and circles, in integer
// thousandths of a world unit and of a degree.
//
// A game server imports it and calls [Step]. Caliber compiles the same source
// to wasm and to JavaScript, so a browser or a watch computes the same
// positions, bit for bit.
package movement

import (
	"embed"
	"fmt"
	"strings"
)

// Source holds the files that Caliber compiles, so that its binary needs no Go
// toolchain to build the engine.
//
//go:embed direction.go geometry.go move.go request.go sweep.go
var Source embed.FS

// Step returns where the actor stands after one move. It allocates nothing
// unless it fails, and it fails only with an [Error].
func Step(r Request, boxes []Box, circles []Circle) (Point, error) {
	result := Move(r, boxes, circles)
	if result.Problem != None {
		return r.Position, Error{result.Problem, result.Index}
	}
	return result.To, nil
}

// Error reports a request that is malformed or past the limits.
type Error struct {
	Problem Problem
	Index   int32 // of the box or circle at fault
}

func (e Error) Error() string {
	return strings.Replace(Messages()[e.Problem], "#", fmt.Sprint(e.Index), 1)
}

// Messages returns the text of each Problem, with # in place of the index. The
// browser bridge throws the same texts.
func Messages() []string {
	within := func(limit int) string { return fmt.Sprintf("within ±%d units", limit/1000) }
	upToLimit := fmt.Sprintf("to %d units", Limit/1000)
	return []string{
		None:        "no problem",
		BadPosition: "px and pz must be numbers " + within(Limit),
		BadMode:     "mode must be 0 (walk to a point) or 1 (keys)",
		BadKeys:     "mx and mz must be numbers " + within(Limit),
		BadAzimuth:  fmt.Sprintf("azim must be a number within ±%d degrees", MaxAzimuth/1000),
		BadTarget:   "dxr and dzr must be numbers " + within(2*Limit),
		BadStep:     "step must be a number from 0 " + upToLimit,
		BadRadius:   "radius must be a number from 0 " + upToLimit,
		BadBound:    "bound must be a number from 0.001 " + upToLimit,
		TooMany:     fmt.Sprintf("there may be at most %d boxes and circles together", MaxObstacles),
		BadBox:      "boxes[#] must be minX, minZ, maxX, maxZ " + within(Limit) + ", with no min above its max",
		BadCircle:   "circles[#] must be x, z, r " + within(Limit) + ", with r not negative",
	}
}
