package bundler

import (
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/go-sourcemap/sourcemap"

	"github.com/caliber/caliber/internal/diag"
)

// SourceMap leads from a bundle back to the user's files.
type SourceMap struct{ consumer *sourcemap.Consumer }

// ParseSourceMap reads a Bundle's Map.
func ParseSourceMap(data []byte) (*SourceMap, error) {
	consumer, err := sourcemap.Parse("", data)
	return &SourceMap{consumer}, err
}

// Locate returns the origin of a line and column of the bundle, both from 1.
func (m *SourceMap) Locate(line, column int) (diag.Position, bool) {
	source, _, line, column, ok := m.consumer.Source(line, max(column-1, 0))
	if !ok {
		return diag.Position{}, false
	}
	file, err := url.PathUnescape(source)
	if err != nil {
		file = source
	}
	at := diag.At(path.Join(path.Dir(MapFile), file), []byte(m.consumer.SourceContent(source)), line, 0)
	// A source map counts UTF-16 units.
	units := utf16.Encode([]rune(at.Source))
	at.Column = len(string(utf16.Decode(units[:min(column, len(units))]))) + 1
	return at, true
}

var bundlePosition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bcore\.js:(\d+):(\d+)`) })

// Explain turns an engine's error message and stack trace into a diagnostic at
// the innermost frame of the user's code. It drops frames that are not theirs.
func (m *SourceMap) Explain(thrown string) diag.Diagnostic {
	message, stack, _ := strings.Cut(strings.TrimRight(thrown, "\n"), "\n    at ")
	d := diag.Diagnostic{Name: "exception", Message: message}
	for frame := range strings.SplitSeq(stack, "\n    at ") {
		match := bundlePosition().FindStringSubmatch(frame)
		if match == nil {
			continue
		}
		line, _ := strconv.Atoi(match[1])
		column, _ := strconv.Atoi(match[2])
		at, ok := m.Locate(line, column)
		if !ok {
			continue
		}
		if d.File == "" {
			d.Position = at
		}
		// Recursion repeats a frame.
		if note := "at " + strings.Replace(frame, match[0], at.String(), 1); len(d.Notes) == 0 || d.Notes[len(d.Notes)-1] != note {
			d.Notes = append(d.Notes, note)
		}
	}
	return d
}
