package compiler

import (
	"context"
	"path/filepath"
	"slices"
)

// UsesExportedTable reports whether packages that the kernel does not import, such as a
// server's, can reach one of its tables.
func (k *Kernel) UsesExportedTable() bool { return len(k.Source.typed.exposed) > 0 }

// CheckImporters refuses what may change such a table, anywhere in the user's modules.
func (k *Kernel) CheckImporters(ctx context.Context) error {
	modules, err := goList(ctx, k.Root, "-m")
	if err != nil {
		return err
	}
	patterns := []string{"--"}
	for _, module := range modules {
		patterns = append(patterns, filepath.Join(module.Dir, "..."))
	}
	all, err := goList(ctx, k.Root, patterns...)
	if err != nil {
		return err
	}
	l := k.Source.typed.loader
	importers := slices.DeleteFunc(all, func(pkg *Package) bool {
		return l.find(pkg.ImportPath) != nil || !slices.ContainsFunc(l.exposed, func(owner string) bool { return slices.Contains(pkg.Imports, owner) })
	})
	_, _, err = compile(k.Root, append(importers, l.packages...), l.read)
	return err
}
