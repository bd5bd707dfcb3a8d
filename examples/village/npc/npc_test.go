package npc

import (
	"testing"

	"github.com/caliber/caliber/movement"
)

func TestFollowsToHeel(t *testing.T) {
	dog, player := Dog{}, movement.Point{X: 4000}
	for range 100 {
		dog = Tick(dog, player, 33, nil, nil)
	}
	if want := (movement.Point{X: 4000 - heelAt}); !dog.Following || dog.At != want {
		t.Errorf("got %+v, want it at %v", dog, want)
	}
}

func TestWandersNearHome(t *testing.T) {
	dog, goals := Dog{Following: true}, map[movement.Point]bool{}
	for range 3000 {
		dog = Tick(dog, movement.Point{X: 40_000}, 33, nil, nil)
		if goals[dog.Goal] = true; dog.Following || max(dog.At.X, -dog.At.X, dog.At.Z, -dog.At.Z) > roam {
			t.Fatalf("strayed: %+v", dog)
		}
	}
	if len(goals) < 10 {
		t.Errorf("only %d goals in 99 s", len(goals))
	}
}
