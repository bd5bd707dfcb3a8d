package fsx

import (
	"os"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Match reports whether a path, relative to the project, matches a glob. macOS
// stores Korean names decomposed, so both are composed first.
func Match(glob, name string) bool {
	return doublestar.MatchUnvalidated(norm.NFC.String(path.Clean(glob)), norm.NFC.String(name))
}

// MatchAny reports whether a path matches one of the globs.
func MatchAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return Match(glob, name) })
}

// Glob returns the files that match any of the globs, sorted, relative to root.
func Glob(root string, globs ...string) ([]string, error) {
	var names []string
	for _, glob := range globs {
		base, pattern := doublestar.SplitPattern(path.Clean(glob))
		dir := Abs(root, base)
		found, err := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
		if err != nil {
			return nil, err
		}
		for _, name := range found {
			names = append(names, Rel(root, Abs(dir, name)))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
