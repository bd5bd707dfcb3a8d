package replay

import (
	"bytes"
	"fmt"
)

const (
	maxLayers = 8   // PX_MAX_LAYERS
	blockSize = 256 // pixels in a line of the trace
)

// A screen holds the layers as the trace gives them, two pixels to a digit. Most
// frames are only hashed, so it unpacks them on demand.
type screen struct {
	width, height, layers int
	digits                [maxLayers][]byte
	unknown               string // where the first colour 3 was, if anywhere
}

func newScreen(width, height int) screen {
	s := screen{width: width, height: height}
	for i := range s.digits {
		s.digits[i] = make([]byte, (width*height+1)/2)
	}
	return s
}

// set replaces a block, and reports whether there is such a one.
func (s *screen) set(start int, digits []byte) bool {
	area := s.width * s.height
	layer, at := start/area, start%area
	if start < 0 || layer >= s.layers || at%blockSize != 0 || len(digits) != (min(blockSize, area-at)+1)/2 {
		return false
	}
	copy(s.digits[layer][at/2:], digits)

	var bothBits byte
	for _, digit := range digits {
		bothBits |= digit & (digit >> 1)
	}
	for ; bothBits&0b0101 != 0 && s.unknown == ""; at++ {
		if s.colour(layer, at) == 3 {
			s.unknown = fmt.Sprintf("pixel (%d, %d) of layer %d", at%s.width, at/s.width, layer)
		}
	}
	return true
}

func (s *screen) colour(layer, at int) byte { return s.digits[layer][at/2] >> (2 - at%2*2) & 3 }

func (s *screen) text() [][]string {
	layers, row := make([][]string, s.layers), make([]byte, s.width)
	for i := range layers {
		rows, used := make([]string, s.height), 0
		for y := range rows {
			for x := range row {
				row[x] = ".#+?"[s.colour(i, y*s.width+x)]
			}
			if rows[y] = string(bytes.TrimRight(row, ".")); rows[y] != "" {
				used = y + 1
			}
		}
		layers[i] = rows[:used]
	}
	return layers
}
