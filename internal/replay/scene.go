package replay

import (
	"encoding/json"
	"slices"
)

// Scenes is what a replay's scenes ask of the apps that draw them.
type Scenes struct {
	Images []string
	// Odd is the first scene that is not of the documented shape, and OddFrame
	// its frame.
	Odd      string
	OddFrame int64

	last string
}

const maxImages = 1000

func (s *Scenes) see(t *Trace) {
	if t.Scene == s.last || s.Odd != "" {
		return
	}
	s.last = t.Scene
	var scene struct {
		Sprites []struct {
			Image *string
			X, Y  *float64 // NaN is null in JSON
			Flip  bool
		}
		Menu *struct {
			Items    []*string
			Selected *int
		}
	}
	ok := json.Unmarshal([]byte(t.Scene), &scene) == nil
	if menu := scene.Menu; menu != nil {
		ok = ok && menu.Selected != nil && menu.Items != nil && !slices.Contains(menu.Items, nil)
	}
	for _, sprite := range scene.Sprites {
		if ok = ok && sprite.Image != nil && sprite.X != nil && sprite.Y != nil; ok && len(s.Images) < maxImages {
			if at, known := slices.BinarySearch(s.Images, *sprite.Image); !known {
				s.Images = slices.Insert(s.Images, at, *sprite.Image)
			}
		}
	}
	if !ok {
		s.Odd, s.OddFrame = t.Scene, t.Frame
	}
}
