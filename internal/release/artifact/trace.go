package artifact

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/core/sourcemap"
)

// Trace is a crash report with its positions in TypeScript.
type Trace struct {
	Text   string          `json:"text"`
	Frames []diag.Position `json:"frames"` // in the order of the text
}

// MapTrace rewrites each position in the bundle that a crash report names, with
// the source map of the release in dir. Reports reach their readers wrapped in
// logcat's prefixes or in JSON, so it assumes nothing of the text around them.
func MapTrace(dir string, report []byte) (Trace, error) {
	sourceMap, code, err := openMap(dir)
	if err != nil {
		return Trace{}, err
	}
	var trace Trace
	var beyond string
	fix := "use the release that the crashed app was built from"
	id, lines := sourcemap.BuildID(code), strings.Split(string(code), "\n")
	// A position may follow an escaped line end, but not be in hardcore.js. JSON may escape the slash.
	position := regexp.MustCompile(`(^|\\n|[^\w.-])(?:([0-9a-f]{8})\\*/)?core\.js:(\d+):(\d+)`)
	trace.Text = position.ReplaceAllStringFunc(printable(fsx.Text(report)), func(frame string) string {
		match := position.FindStringSubmatch(frame)
		line, _ := strconv.Atoi(match[3]) // too many digits give the largest int
		column, _ := strconv.Atoi(match[4])
		if cmp.Or(match[2], id) != id || line < 1 || line > len(lines) || column > len(lines[line-1])+1 {
			if beyond = strings.TrimPrefix(frame, match[1]); match[2] != "" {
				fix = "use the release in whose " + SumsFile + " the digest of " + CodeFile + " starts with " + match[2]
			}
			return frame
		}
		at, ok := sourceMap.Locate(line, column)
		if !ok {
			return frame // in one of the bundler's own helpers
		}
		trace.Frames = append(trace.Frames, at)
		return match[1] + at.String()
	})
	switch {
	case beyond != "":
		return Trace{}, failure("", "this release has no "+beyond+", so the trace is from another", fix)
	case len(trace.Frames) == 0:
		return Trace{}, failure("", "the trace names no position in the core's sources", "give the whole error, with its lines like: at tick (core.js:120:9)")
	}
	return trace, nil
}

// openMap returns a release's source map, and its bundle.
func openMap(dir string) (*sourcemap.Map, []byte, error) {
	sums, sumsErr := fsx.ReadFile(filepath.Join(dir, SumsFile), maxSumsSize)
	code, codeErr := fsx.ReadFile(filepath.Join(dir, CodeFile), maxFileSize)
	data, mapErr := fsx.ReadFile(filepath.Join(dir, MapFile), maxFileSize)
	if err := errors.Join(sumsErr, codeErr, mapErr); err != nil {
		return nil, nil, fatal("name the folder of a release that has a core, such as "+Dir, "%v", err)
	}
	// Another build's map would give wrong lines without any sign of it.
	if digests, _ := parseSums(sums); digests[MapFile] != fsx.Digest(data) || digests[CodeFile] != fsx.Digest(code) {
		return nil, nil, failure(filepath.ToSlash(dir), fmt.Sprintf("%s and %s are not the ones in %s", CodeFile, MapFile, SumsFile), distrust)
	}
	sourceMap, err := sourcemap.Parse(data)
	return sourceMap, code, err
}

// printable keeps text from the field from steering the terminal.
func printable(text []byte) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, string(text))
}
