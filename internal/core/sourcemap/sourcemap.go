// Package sourcemap leads from positions in a bundle back to the user's files.
package sourcemap

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
)

// Map leads from a bundle back to the user's files. It decodes the text of
// only those files that it is asked about. It is safe for concurrent use.
type Map struct {
	sources []source
	lines   [][]mapping // by line of the bundle
}

type source struct {
	file    string
	encoded json.RawMessage
	lines   func() []string
}

// A mapping counts from 0, and its columns are in UTF-16 units.
type mapping struct{ bundleColumn, source, line, column int32 }

// mapDir is the folder of a project that holds the map, to which its paths are relative.
const mapDir = ".caliber"

// Parse reads a Bundle's Map.
func Parse(data []byte) (*Map, error) {
	var file struct {
		Sources        []string
		SourcesContent []json.RawMessage
		Mappings       string
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	m := &Map{sources: make([]source, len(file.Sources))}
	for i, name := range file.Sources {
		if unescaped, err := url.PathUnescape(name); err == nil {
			name = unescaped
		}
		s := &m.sources[i]
		s.file, s.lines = path.Join(mapDir, name), sync.OnceValue(s.decode)
		if i < len(file.SourcesContent) {
			s.encoded = file.SourcesContent[i]
		}
	}
	return m, m.decode(file.Mappings)
}

func (s *source) decode() []string {
	var text string
	_ = json.Unmarshal(s.encoded, &text) // a package's own map may have no text
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n").Replace(text), "\n")
}

// decode reads mappings: base-64 VLQ numbers, each the difference from the last of its kind.
func (m *Map) decode(mappings string) error {
	const (
		base64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
		more   = 32
	)
	all := make([]mapping, 0, strings.Count(mappings, ",")+strings.Count(mappings, ";")+1)
	var fields [5]int32
	for line := range strings.SplitSeq(mappings, ";") {
		start := len(all)
		fields[0] = 0
		for segment := range strings.SplitSeq(line, ",") {
			var count, value, shift int32
			for _, letter := range []byte(segment) {
				digit := int32(strings.IndexByte(base64, letter))
				if digit < 0 || int(count) == len(fields) {
					return errors.New("the source map's mappings are damaged")
				}
				value, shift = value|digit%more<<shift, shift+5
				if digit < more {
					fields[count] += value >> 1 * (1 - value&1*2)
					count, value, shift = count+1, 0, 0
				}
			}
			if count >= 4 && min(fields[1], fields[2], fields[3]) >= 0 && int(fields[1]) < len(m.sources) {
				all = append(all, mapping{fields[0], fields[1], fields[2], fields[3]})
			}
		}
		m.lines = append(m.lines, all[start:])
	}
	return nil
}

// Locate returns the origin of a line and column of the bundle, both from 1.
// Code of esbuild's own has none.
func (m *Map) Locate(line, column int) (diag.Position, bool) {
	if line < 1 || line > len(m.lines) || len(m.lines[line-1]) == 0 {
		return diag.Position{}, false
	}
	mappings := m.lines[line-1]
	after, _ := slices.BinarySearchFunc(mappings, column, func(m mapping, column int) int { return int(m.bundleColumn) - column })
	found := mappings[max(after-1, 0)]
	s := m.sources[found.source]
	at := diag.Position{File: s.file, Line: int(found.line) + 1, Column: int(found.column) + 1}
	if lines := s.lines(); at.Line <= len(lines) && lines[found.line] != "" {
		at.Source = lines[found.line]
		at = at.Seek(at.Offset()) // a package's own map may point past the line
	}
	return at, true
}

// Containing yields the name and the lines of each file that holds a word of
// ASCII letters and dashes.
func (m *Map) Containing(word string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for _, s := range m.sources {
			if bytes.Contains(s.encoded, []byte(word)) && !yield(s.file, s.lines()) {
				return
			}
		}
	}
}

// BuildID names a bundle. A watch's stack traces have it, as in 1a2b3c4d/core.js:120:9,
// so that they are never read with another bundle's map.
func BuildID(code []byte) string { return fsx.Digest(code)[:8] }

var bundlePosition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:[0-9a-f]{8}/)?core\.js:(\d+):(\d+)`) })

// shownFrames is how much of a stack is shown, besides the first frame of the
// user's own code.
const shownFrames = 10

// Explain turns an engine's error message and stack trace into a diagnostic at
// the innermost frame of the user's own code, rather than a package's or the
// SDK's. It drops frames that are not in the core.
func (m *Map) Explain(thrown string) diag.Diagnostic {
	message, stack, _ := strings.Cut(strings.TrimRight(thrown, "\n"), "\n    at ")
	d := diag.Diagnostic{Name: "exception", Message: message}
	last, hidden, foundOwn := "", 0, false
	for frame := range strings.SplitSeq(stack, "\n    at ") {
		match := bundlePosition().FindStringSubmatch(frame)
		if match == nil || last == "" && isErrorConstructor(frame, message) {
			continue
		}
		line, _ := strconv.Atoi(match[1])
		column, _ := strconv.Atoi(match[2])
		at, ok := m.Locate(line, column)
		note := "at " + strings.Replace(frame, match[0], at.String(), 1)
		if !ok || note == last { // recursion repeats a frame
			continue
		}
		last = note
		isFirstOwn := !foundOwn && !fsx.InNodeModules(at.File) && !strings.HasPrefix(at.File, "watch/sdk/")
		if isFirstOwn || d.File == "" {
			d.Position, foundOwn = at, isFirstOwn
		}
		if isFirstOwn && hidden > 0 {
			d.Notes = append(d.Notes, fmt.Sprintf("and %d more in packages, called", hidden))
		}
		if isFirstOwn || len(d.Notes) < shownFrames {
			d.Notes = append(d.Notes, note)
		} else {
			hidden++
		}
	}
	return d
}

// isErrorConstructor knows the frames with which QuickJS starts the stack of a subclass
// of Error. V8 leaves them out, and starts at the throw.
func isErrorConstructor(frame, message string) bool {
	function, _, _ := strings.Cut(frame, " (")
	return strings.HasPrefix(message, function+":") || regexp.MustCompile(`^_?[A-Z]\w*Error$`).MatchString(function)
}
