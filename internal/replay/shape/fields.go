package shape

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A Field is the way to a property of a save that is JSON.
type Field []string

// members stands in a Field for each element of an array, or value of a record.
const members = "[]"

func (f Field) String() string { return strings.ReplaceAll(strings.Join(f, "."), "."+members, members) }

func (f Field) with(name string) Field { return append(slices.Clip(f), name) }

// Name is that of the property itself.
func (f Field) Name() string { return f[len(f)-1] }

// IsWithin reports whether the field is the one that is written so, or is inside it.
func (f Field) IsWithin(written string) bool {
	return len(f) > 0 && (f.String() == written || f[:len(f)-1].IsWithin(written))
}

// IsBeside reports whether two fields are of one object.
func (f Field) IsBeside(other Field) bool { return slices.Equal(f[:len(f)-1], other[:len(other)-1]) }

// A Retirement is a field that a core no longer writes, with the new ones that could hold its value.
type Retirement struct {
	Field      Field
	Successors []Field
}

// Current is the shape of all the saves that a core writes now.
type Current struct{ shape *shape }

// Add takes in one of those saves.
func (c *Current) Add(save string) {
	value, _ := parse(save)
	c.shape = c.shape.add(value)
}

// Has reports whether any of those saves has the field.
func (c Current) Has(field Field) bool {
	s, has := c.shape, true
	for _, name := range field {
		if s == nil {
			return false
		} else if name == members {
			s = s.members
		} else {
			s, has = s.fields[name]
		}
	}
	return has
}

// Retired returns the fields of an old save that may have been renamed.
func (c Current) Retired(old string) (retired []Retirement) {
	value, _ := parse(old)
	before, now := (*shape)(nil).add(value), c.shape
	added := now.beyond(before, nil)
	successors := map[string][]Field{} // shared, since a record can have thousands of keys
	for _, gone := range before.beyond(now, nil) {
		if gone.shape == nil {
			continue
		} else if _, isKnown := successors[gone.kinds]; !isKnown {
			successors[gone.kinds] = fitting(added, gone.kinds)
		}
		if fields := successors[gone.kinds]; fields != nil {
			retired = append(retired, Retirement{gone.field, fields})
		}
	}
	return retired
}

type place struct {
	*shape
	field Field
}

// fitting returns the fields that could hold a value of those kinds.
func fitting(places []place, kinds string) (fields []Field) {
	for _, p := range places {
		if p.shape == nil || p.kinds == kinds {
			fields = append(fields, p.field)
		}
	}
	return fields
}

// beyond returns the fields that s has and the other lacks, and in place of an object its
// own fields. Of what the other has seen only as null or empty, nothing is known.
func (s *shape) beyond(other *shape, at Field) (places []place) {
	if s == nil || other == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		own := s.fields[name]
		if its, has := other.fields[name]; has {
			places = append(places, own.beyond(its, at.with(name))...)
		} else if own != nil && len(own.fields) > 0 {
			places = append(places, own.beyond(&shape{}, at.with(name))...)
		} else {
			places = append(places, place{own, at.with(name)})
		}
	}
	return append(places, s.members.beyond(other.members, at.with(members))...)
}

// Remove returns a save without the field, and with its keys sorted.
func (f Field) Remove(save string) string {
	return f.edit(save, func(object map[string]any, key string) { delete(object, key) })
}

// Alter returns a save in which each number, string and boolean within the field is another.
func (f Field) Alter(save string) string {
	return f.edit(save, func(object map[string]any, key string) { object[key] = altered(object[key]) })
}

func (f Field) edit(save string, change func(object map[string]any, key string)) string {
	var visit func(value any, rest Field)
	visit = func(value any, rest Field) {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		if _, has := object[rest[0]]; has && len(rest) == 1 {
			change(object, rest[0])
		} else if has {
			visit(object[rest[0]], rest[1:])
		} else if rest[0] == members {
			for _, member := range slices.AppendSeq(slices.Clip(list), maps.Values(object)) {
				visit(member, rest[1:])
			}
		}
	}
	value, _ := parse(save)
	if value == nil {
		return save
	}
	visit(value, f)
	text, _ := json.Marshal(value) // it came from JSON
	return string(text)
}

func altered(value any) any {
	switch value := value.(type) {
	case bool:
		return !value
	case string:
		return value + "x"
	case json.Number:
		number, _ := value.Float64()
		return number + 1
	case []any:
		for i, element := range value {
			value[i] = altered(element)
		}
	case map[string]any:
		for key, member := range value {
			value[key] = altered(member)
		}
	}
	return value
}
