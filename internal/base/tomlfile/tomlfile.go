// Package tomlfile reads TOML strictly, and remembers the line of every key so
// that later checks can point at it too.
package tomlfile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
)

// MaxSize is the largest file that callers should read.
const MaxSize = 4 << 20

// Key is the path to a value. An array's elements are "0", "1" and so on.
type Key []string

func (k Key) String() string { return strings.Join(k, ".") }

// With returns the key of something inside k.
func (k Key) With(parts ...string) Key { return slices.Concat(k, parts) }

func (k Key) id() string { return strings.Join(k, "\x00") }

// File is a decoded file, which collects the problems found in it.
type File struct {
	name     string
	text     []byte
	tree     map[string]any
	indexed  sync.Once
	offsets  map[string]int // by Key.id
	newlines []int          // their offsets
	problems []diag.Diagnostic
}

// maxProblems keeps a wholly wrong file from filling the screen.
const maxProblems = 20

// Decode fills the struct that into points to, by its toml tags. Values that
// the file does not set are left as they are, so into can hold the defaults.
func Decode(name string, data []byte, into any) (*File, error) {
	f := &File{name: name, text: fsx.Text(data)}
	if err := toml.Unmarshal(f.text, &f.tree); err != nil {
		problem := diag.Diagnostic{
			Severity: diag.Fatal, Name: "config", Position: diag.Position{File: name},
			Message: strings.TrimPrefix(err.Error(), "toml: "),
			Fix:     `write valid TOML, saved as UTF-8: key = "text", with straight quotes`,
		}
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			problem.Position = diag.At(name, f.text, line, column)
			if strings.HasPrefix(problem.Source[problem.Offset():], "null") {
				problem.Message, problem.Fix = "TOML has no null", `leave the key out; for a call's arguments, write JSON in a string: args = '[25, null]'`
			}
		}
		return nil, problem
	}
	f.assign(nil, f.tree, reflect.ValueOf(into).Elem())
	return f, f.Err()
}

// Problem records that the value at key is wrong.
func (f *File) Problem(key Key, fix, format string, args ...any) {
	if len(f.problems) < maxProblems {
		f.problems = append(f.problems, diag.Diagnostic{
			Severity: diag.Fatal, Name: "config", Position: f.At(key), Message: fmt.Sprintf(format, args...), Fix: fix,
		})
	}
}

// Err returns the problems recorded so far, in the file's order.
func (f *File) Err() error {
	slices.SortStableFunc(f.problems, func(a, b diag.Diagnostic) int { return a.Line - b.Line })
	return diag.Join(f.problems)
}

// Has reports whether the file sets key.
func (f *File) Has(key Key) bool {
	var value any = f.tree
	for _, part := range key {
		table, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = table[part]
		if i, err := strconv.Atoi(part); err == nil && i >= 0 && i < len(list) {
			value = list[i]
		}
	}
	return value != nil
}

// At returns where key stands, or else the nearest table around it.
func (f *File) At(key Key) diag.Position {
	f.indexed.Do(f.index)
	for ; len(key) > 0; key = key[:len(key)-1] {
		if offset, ok := f.offsets[key.id()]; ok {
			return diag.AtOffset(f.name, f.text, offset)
		}
	}
	return diag.Position{File: f.name, Line: 1}
}

// Line is the line of At. It takes little time however long the file is.
func (f *File) Line(key Key) int {
	f.indexed.Do(f.index)
	before, _ := slices.BinarySearch(f.newlines, f.offsets[key.id()])
	return before + 1
}

func (f *File) index() {
	for offset, b := range f.text {
		if b == '\n' {
			f.newlines = append(f.newlines, offset)
		}
	}
	f.offsets = map[string]int{}
	counts := map[string]int{} // of each [[array]] so far
	var parser unstable.Parser
	parser.Reset(f.text)
	var table Key
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			f.indexPair(table, node)
			continue
		}
		table = nil
		for parts := node.Key(); parts.Next(); {
			table = f.indexPart(table.With(string(parts.Node().Data)), parts.Node())
			if node.Kind == unstable.ArrayTable && parts.IsLast() {
				counts[table.id()]++
			}
			if count := counts[table.id()]; count > 0 {
				table = f.indexPart(table.With(strconv.Itoa(count-1)), parts.Node())
			}
		}
	}
}

func (f *File) indexPart(key Key, node *unstable.Node) Key {
	if _, seen := f.offsets[key.id()]; !seen && node.Raw.Length > 0 {
		f.offsets[key.id()] = int(node.Raw.Offset)
	}
	return key
}

func (f *File) indexPair(key Key, pair *unstable.Node) {
	for parts := pair.Key(); parts.Next(); {
		key = f.indexPart(key.With(string(parts.Node().Data)), parts.Node())
	}
	f.indexValue(key, pair.Value())
}

func (f *File) indexValue(key Key, value *unstable.Node) {
	for i, children := 0, value.Children(); children.Next(); i++ {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			f.indexPair(key, child)
		} else {
			f.indexValue(f.indexPart(key.With(strconv.Itoa(i)), child), child)
		}
	}
}
