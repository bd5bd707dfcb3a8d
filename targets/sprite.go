package targets

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/caliber/caliber/internal/diag"
)

// Sprite is an image that a scene can name.
type Sprite struct {
	Name          string
	Width, Height int
	PNG           []byte
}

// maxSpriteSide is four times the largest screen.
const maxSpriteSide = 4096

// IsSprite reports whether a path in the sprites' folder names an image.
func IsSprite(name string) bool {
	return strings.EqualFold(path.Ext(name), ".png") && !strings.HasPrefix(path.Base(name), ".")
}

// ParseSprites reads the images in dir, given by their paths in it.
func ParseSprites(dir string, files map[string][]byte) (sprites []Sprite, _ error) {
	var problems []diag.Diagnostic
	for _, name := range slices.Sorted(maps.Keys(files)) {
		size, err := png.DecodeConfig(bytes.NewReader(files[name]))
		if max(size.Width, size.Height) > maxSpriteSide {
			err = fmt.Errorf("it is %d×%d", size.Width, size.Height)
		}
		if err != nil {
			problems = append(problems, diag.Diagnostic{
				Name: "sprite", Position: diag.Position{File: path.Join(dir, name)}, Message: "cannot use this image: " + err.Error(),
				Fix: fmt.Sprintf("save it as a PNG of at most %d pixels a side; with Git LFS, run git lfs pull", maxSpriteSide),
			})
		}
		// macOS stores Korean names decomposed, while a core spells them composed.
		stem := norm.NFC.String(strings.TrimSuffix(name, path.Ext(name)))
		sprites = append(sprites, Sprite{Name: stem, Width: size.Width, Height: size.Height, PNG: files[name]})
	}
	slices.SortFunc(sprites, func(a, b Sprite) int { return strings.Compare(a.Name, b.Name) })
	return sprites, diag.Join(problems)
}

// RGBA returns four bytes a pixel, in rows from the top, for a platform that
// cannot decode a PNG.
func (s Sprite) RGBA() ([]byte, error) {
	decoded, err := png.Decode(bytes.NewReader(s.PNG))
	if err != nil {
		return nil, fmt.Errorf("the sprite %s: %w", s.Name, err)
	}
	pixels := image.NewNRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels.Pix, nil
}
