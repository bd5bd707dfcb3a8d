package golden

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/caliber/caliber/internal/base/fsx"
)

// setSave stores a save so that a diff shows which part changed, and no byte is lost. JSON
// with no spaces is stored as the value that it is, and any other text in pieces.
func (f *file) setSave(save string) {
	if f.Format == 1 {
		f.Save, _ = fsx.JSON(save, "") // a string always encodes
	} else if text := []byte(save); isShallow(text) && utf8.Valid(text) && isCompact(text) {
		f.Save = text
	} else {
		f.SaveText = pieces(save)
	}
}

func (f *file) save() (save string, err error) {
	var compact bytes.Buffer
	switch {
	case f.Save == nil:
		return strings.Join(f.SaveText, ""), nil
	case f.Format == 1:
		err = json.Unmarshal(f.Save, &save)
		return save, err
	}
	err = json.Compact(&compact, f.Save)
	return compact.String(), err
}

func isCompact(text []byte) bool {
	var compact bytes.Buffer
	return json.Compact(&compact, text) == nil && compact.Len() == len(text)
}

// isShallow reports whether indenting would leave JSON a sensible size.
func isShallow(text []byte) bool {
	depth := 0
	for _, b := range text {
		switch b {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > 100 {
			return false
		}
	}
	return true
}

// pieces cuts text into lines, and a long line after each of the usual separators.
func pieces(text string) (all []string) {
	for line := range strings.Lines(text) {
		for isLong := len(line) > 80; isLong; {
			end := strings.IndexAny(line, ",;&|") + 1
			if isLong = end > 0 && end < len(line); isLong {
				all, line = append(all, line[:end]), line[end:]
			}
		}
		all = append(all, line)
	}
	return all
}
