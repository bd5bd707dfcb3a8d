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

// A Retirement is a field that a core no longer writes, with a new one of the same type.
type Retirement struct{ Field, Successor Field }

// Retired returns the fields of an old save that may have been renamed, given the saves that
// the core writes now.
func Retired(old string, current []string) (retired []Retirement) {
	var before, now *shape
	before = before.add(parse(old))
	for _, save := range current {
		now = now.add(parse(save))
	}
	added := now.beyond(before, nil)
	for i := 0; i < len(added); i++ { // a field may also have moved into a new object
		added = append(added, added[i].beyond(&shape{}, added[i].field)...)
	}
	for _, gone := range before.beyond(now, nil) {
		if i := slices.IndexFunc(added, func(p place) bool { return p.kinds == gone.kinds }); i >= 0 {
			retired = append(retired, Retirement{gone.field, added[i].field})
		}
	}
	return retired
}

// A place is a field that is not always null.
type place struct {
	*shape
	field Field
}

// beyond returns the outermost fields that s has and the other lacks. Of what the other has
// seen only as null or empty, nothing is known.
func (s *shape) beyond(other *shape, at Field) (places []place) {
	if s == nil || other == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		if its, has := other.fields[name]; has {
			places = append(places, s.fields[name].beyond(its, at.with(name))...)
		} else if s.fields[name] != nil {
			places = append(places, place{s.fields[name], at.with(name)})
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
	value := parse(save)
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
