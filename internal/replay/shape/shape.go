// Package shape tells which version of a core a save could have come from.
package shape

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Same reports whether two saves could have come from one version of a core.
// It ignores values, the lengths of arrays, nulls, and keys that are data, such
// as dates. A version number at the top is part of the shape.
func Same(a, b string) bool { return shapeOf(a).fits(shapeOf(b)) }

// StandsFor reports whether a test on the save kept is also one on the other. It is
// not if the other has something where kept has only a null or an empty array.
func StandsFor(kept, other string) bool {
	a, b := shapeOf(kept), shapeOf(other)
	return a.fits(b) && a.covers(b)
}

// A shape is all that was seen at one place in a save. A nil one saw only nulls,
// and fits any other.
type shape struct {
	kinds   string // sorted: b for boolean, n number, s string, [ array, { object
	fields  map[string]*shape
	members *shape // an array's elements, or a record's values
	// isOpen is set for an object that was seen empty or with data for keys, and so is a record.
	isOpen bool
	spans  []span // in a Save, where its numbers, strings and booleans are
}

var (
	versionKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(v|.*version)$`) })
	// These are numbers, dates, generated IDs and users' own text.
	dataKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d|(\d.*){3}|\d[a-z]+\d|\s|[@/:]`) })
	// These are names all the same, such as best100m.
	nameKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]{3,}\d{1,5}[A-Za-z_]*$`) })
	textRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^,;|:\s]+`) })
)

func isData(key string) bool { return dataKey().MatchString(key) && !nameKey().MatchString(key) }

// parse keeps each number as it is written.
func parse(save string) (value any, isJSON bool) {
	decoder := json.NewDecoder(strings.NewReader(save))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil || strings.Trim(save[decoder.InputOffset():], " \t\r\n") != "" {
		return nil, false
	}
	return value, true
}

func shapeOf(save string) *shape {
	value, isJSON := parse(save)
	if !isJSON {
		// Other text is known by its first separators. More than these are a list.
		const separators = 16
		skeleton := textRun().ReplaceAllString(save[:min(len(save), 4096)], "")
		return &shape{kinds: "text" + skeleton[:min(len(skeleton), separators)]}
	}
	s := (*shape)(nil).add(value)
	object, _ := value.(map[string]any)
	for key, version := range object {
		if versionKey().MatchString(key) && s.fields[key] != nil && s.fields[key].kinds != "{" {
			s.fields[key].kinds = fmt.Sprint(version)
		}
	}
	return s
}

func (s *shape) add(value any) *shape {
	if value == nil {
		return s
	} else if s == nil {
		s = &shape{fields: map[string]*shape{}}
	}
	var kind byte
	switch value := value.(type) {
	case bool:
		kind = 'b'
	case json.Number:
		kind = 'n'
	case string:
		kind = 's'
	case []any:
		kind = '['
		for _, element := range value {
			s.members = s.members.add(element)
		}
	case map[string]any:
		kind = '{'
		s.addObject(value)
	}
	if at, found := slices.BinarySearch([]byte(s.kinds), kind); !found {
		s.kinds = s.kinds[:at] + string(kind) + s.kinds[at:]
	}
	return s
}

// addObject takes all of an object's keys for data if most of them are, since a
// random ID can look like a word.
func (s *shape) addObject(object map[string]any) {
	data := 0
	for key := range object {
		if isData(key) {
			data++
		}
	}
	s.isOpen = s.isOpen || len(object) == 0 || data > 0
	for key, value := range object {
		if 2*data > len(object) || isData(key) {
			s.members = s.members.add(value)
		} else {
			s.fields[key] = s.fields[key].add(value)
		}
	}
}

func (s *shape) fits(other *shape) bool {
	return s == nil || other == nil ||
		s.kinds == other.kinds && s.members.fits(other.members) && maps.EqualFunc(s.fields, other.fields, (*shape).fits)
}

func (s *shape) covers(other *shape) bool {
	return other == nil || s != nil && s.members.covers(other.members) && maps.EqualFunc(s.fields, other.fields, (*shape).covers)
}
