package shape

import (
	"maps"
	"slices"
	"strings"
)

// A Field is the way to a place in a save that is JSON.
type Field []string

// members stands in a Field for each element of an array, or value of a record.
const members = "[]"

func (f Field) String() string { return strings.ReplaceAll(strings.Join(f, "."), "."+members, members) }

func (f Field) with(name string) Field { return append(slices.Clip(f), name) }

// Name is that of the last property on the way, or "" if there is none.
func (f Field) Name() string {
	for _, name := range slices.Backward(f) {
		if name != members {
			return name
		}
	}
	return ""
}

// A Set holds fields as they are written, and with each one all that is inside it.
type Set map[string]bool

// Has reports whether the field, or one that holds it, is in the set.
func (s Set) Has(f Field) bool { return len(f) > 0 && (s[f.String()] || s.Has(f[:len(f)-1])) }

// Current is the shape of all the saves that a core writes now.
type Current struct{ shape *shape }

// Add takes in one of those saves.
func (c *Current) Add(save Save) { c.shape = c.shape.add(save.value) }

// Gone returns the fields that only the old save has. The keys of records come and go, and are left out.
func (c Current) Gone(old Save) Set {
	gone := Set{}
	for _, name := range old.shape.beyond(c.shape, nil) {
		gone[name] = true
	}
	return gone
}

// Added is the other way round.
func (c Current) Added(old Save) []string { return c.shape.beyond(old.shape, nil) }

// beyond returns the fields that s has and the other lacks. Of what the other has seen
// only as null or an empty array, nothing is known.
func (s *shape) beyond(other *shape, at Field) (fields []string) {
	if s == nil || other == nil {
		return nil
	}
	isRecord := len(at) > 0 && (s.isOpen || other.isOpen)
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		if its, has := other.fields[name]; has {
			fields = append(fields, s.fields[name].beyond(its, at.with(name))...)
		} else if !isRecord {
			fields = append(fields, at.with(name).String())
		}
	}
	return append(fields, s.members.beyond(other.members, at.with(members))...)
}
