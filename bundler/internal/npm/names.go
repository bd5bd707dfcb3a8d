package npm

import (
	"path/filepath"
	"strings"
)

// IsPath reports whether a specifier is a relative or an absolute path.
func IsPath(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".." || first == "" || filepath.IsAbs(specifier)
}

// PackageName returns the package that a specifier would name, or "" for a path
// or a name that no package can have, such as @/ui.
func PackageName(specifier string) string {
	parts := strings.Split(specifier, "/")
	switch {
	case IsPath(specifier) || parts[0] == "@" || strings.ContainsAny(parts[0], "#~$"):
		return ""
	case parts[0][0] == '@' && len(parts) > 1:
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// CutAtPackage splits a path around its last node_modules.
func CutAtPackage(s string) (before, after string, found bool) {
	const folder = "/node_modules/"
	i := strings.LastIndex(s, folder)
	if i < 0 {
		return s, "", false
	}
	return s[:i], s[i+len(folder):], true
}
