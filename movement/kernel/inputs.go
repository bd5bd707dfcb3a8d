package kernel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/fsx"
)

// GoSettings returns all that sets up the go command: its variables, and what
// go env -w has stored. It starts no program, so it can be part of a cache's key.
func GoSettings() []string {
	settings := slices.DeleteFunc(os.Environ(), func(entry string) bool { return !strings.HasPrefix(entry, "GO") })
	slices.Sort(settings)
	file := os.Getenv("GOENV")
	if dir, err := os.UserConfigDir(); file == "" && err == nil {
		file = filepath.Join(dir, "go", "env")
	}
	stored, _ := fsx.DigestFile(file) // The go command too takes one that it cannot read for empty.
	return append(settings, stored)
}

// moduleInputs returns the files, present or not, by which the go command in dir
// decides where a package comes from.
func moduleInputs(dir string) []string {
	paths := []string{filepath.Join(dir, "go.mod"), filepath.Join(dir, "go.work"), vendorList(dir)}
	if parent := filepath.Dir(dir); parent != dir {
		return append(paths, moduleInputs(parent)...)
	}
	if work := os.Getenv("GOWORK"); filepath.IsAbs(work) {
		paths = append(paths, work, vendorList(filepath.Dir(work)))
	}
	return paths
}

func vendorList(dir string) string { return filepath.Join(dir, "vendor", "modules.txt") }

// inputs returns all that can change the package's native twin, or which files
// it has. The standard library changes only with the go command.
func (p *Package) inputs() []string {
	if p.Standard {
		return nil
	}
	paths := []string{p.Dir}
	for _, name := range slices.Concat(p.GoFiles, p.IgnoredGoFiles, p.EmbedFiles) {
		paths = append(paths, filepath.Join(p.Dir, name))
	}
	if p.Module != nil && p.Module.GoMod != "" {
		paths = append(paths, p.Module.GoMod)
	}
	return paths
}
