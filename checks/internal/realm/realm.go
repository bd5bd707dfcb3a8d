// Package realm says what a core finds in the watch's JavaScript realm, without
// running an engine. Its two lists are recorded from the real host by its test.
package realm

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

var (
	// globals has a line for each object: its path, and then its members.
	//go:embed globals.txt
	globals string
	// properties has a line for each kind of name that \p{...} takes.
	//go:embed properties.txt
	properties string

	members       = sync.OnceValue(func() map[string][]string { return table(globals) })
	propertyNames = sync.OnceValue(func() map[string][]string { return table(properties) })
)

func table(text string) map[string][]string {
	rows := map[string][]string{}
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		rows[fields[0]] = fields[1:]
	}
	return rows
}

// Global is the path of the global object. It is left out of its members' paths.
const Global = "globalThis"

// Kind is what stands at a path.
type Kind int

// Unlisted is for a path inside something whose members are not recorded, or
// that is itself Missing.
const (
	Unlisted Kind = iota
	Missing
	Function
	Object
	Other
)

// Lookup returns what stands at a path such as "Math.sin".
func Lookup(path string) Kind {
	owner, name := Split(path)
	own, listed := members()[owner]
	if !listed {
		return Unlisted
	}
	lists := [][]string{own, members()["Object.prototype"]}
	if owner != Global && Lookup(owner) == Function {
		lists = append(lists, members()["Function.prototype"])
	}
	for _, list := range lists {
		if _, ok := slices.BinarySearch(list, name+"()"); ok {
			return Function
		} else if _, ok := slices.BinarySearch(list, name); ok && members()[path] != nil {
			return Object
		} else if ok {
			return Other
		}
	}
	return Missing
}

// Split returns the path of an object, and the name of its member.
func Split(path string) (owner, name string) {
	if dot := strings.LastIndexByte(path, '.'); dot >= 0 {
		return path[:dot], path[dot+1:]
	}
	return Global, path
}

// Join is the reverse of Split.
func Join(owner, name string) string {
	if owner == Global {
		return name
	}
	return owner + "." + name
}

// Globals returns the names of the global object's own members.
func Globals() (names []string) {
	for _, name := range members()[Global] {
		names = append(names, strings.TrimSuffix(name, "()"))
	}
	return names
}

// The kinds of name in a regular expression's \p{...}.
const (
	Category = "category"
	Script   = "script"
	Binary   = "binary"
	Sequence = "sequence"
)

// HasProperty reports whether the engine knows a Unicode property of that kind.
func HasProperty(kind, name string) bool { return slices.Contains(propertyNames()[kind], name) }
