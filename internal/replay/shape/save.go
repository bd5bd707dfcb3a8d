package shape

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A Save is the text of a save, whose values can be replaced. Nothing else changes then, since
// a core may depend on the order of the keys. A save that is not JSON has no fields.
type Save struct {
	Text  string
	value any
	shape *shape
}

type span struct{ from, to int }

// Read finds the values in a save.
func Read(text string) Save {
	value, _ := parse(text)
	s := Save{text, value, (*shape)(nil).add(value)}
	if s.shape != nil {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		s.shape.locate(decoder, text)
	}
	return s
}

// locate reads one value, which is known to be valid, and notes where its parts are.
func (s *shape) locate(decoder *json.Decoder, text string) {
	if s == nil { // a null, or the first of two values for one key
		s = &shape{}
	}
	from := int(decoder.InputOffset())
	switch token, _ := decoder.Token(); token {
	case nil:
	case json.Delim('['), json.Delim('{'):
		for decoder.More() {
			inner := s.members
			if token == json.Delim('{') {
				key, _ := decoder.Token()
				if field, has := s.fields[key.(string)]; has {
					inner = field
				}
			}
			inner.locate(decoder, text)
		}
		_, _ = decoder.Token()
	default:
		to := int(decoder.InputOffset())
		s.spans = append(s.spans, span{to - len(strings.TrimLeft(text[from:to], ",: \t\r\n")), to})
	}
}

// Fields returns those that hold a number, a string or a boolean, at a place or inside it.
// With no place, that is the whole save.
func (s Save) Fields(place ...string) (fields []Field) {
	var visit func(*shape, Field)
	visit = func(s *shape, at Field) {
		if s == nil {
			return
		} else if len(s.spans) > 0 {
			fields = append(fields, at)
		}
		for _, name := range slices.Sorted(maps.Keys(s.fields)) {
			visit(s.fields[name], at.with(name))
		}
		visit(s.members, at.with(members))
	}
	visit(s.shape.at(place), place)
	return fields
}

func (s *shape) at(field Field) *shape {
	switch {
	case s == nil || len(field) == 0:
		return s
	case field[0] == members:
		return s.members.at(field[1:])
	}
	return s.fields[field[0]].at(field[1:])
}

func (s Save) spans(field Field) []span {
	if at := s.shape.at(field); at != nil {
		return at.spans
	}
	return nil
}

// Values returns a field's numbers, strings and booleans, as JSON.
func (s Save) Values(field Field) (values []string) {
	for _, span := range s.spans(field) {
		values = append(values, s.Text[span.from:span.to])
	}
	return values
}

// Replace returns the text with each value of the fields changed.
func (s Save) Replace(change func(value string) string, fields ...Field) string {
	var spans []span
	for _, field := range fields {
		spans = append(spans, s.spans(field)...)
	}
	slices.SortFunc(spans, func(a, b span) int { return a.from - b.from })
	var text strings.Builder
	done := 0
	for _, span := range slices.Compact(spans) {
		text.WriteString(s.Text[done:span.from])
		text.WriteString(change(s.Text[span.from:span.to]))
		done = span.to
	}
	return text.String() + s.Text[done:]
}
