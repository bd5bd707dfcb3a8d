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
	all = slices.DeleteFunc(all, func(pkg *Package) bool { return l.find(pkg.ImportPath) != nil })
	importers := slices.DeleteFunc(slices.Clone(all), func(pkg *Package) bool {
		return !slices.ContainsFunc(l.exposed, func(owner string) bool { return slices.Contains(pkg.Imports, owner) })
	})
	for i := 0; i < len(importers); i++ { // they may pass a table on to their own helpers
		for _, pkg := range all {
			if slices.Contains(importers[i].Imports, pkg.ImportPath) && !slices.Contains(importers, pkg) {
				importers = append(importers, pkg)
			}
		}
	}
	_, _, err = compile(k.Root, append(importers, l.packages...), l.read)
	return err
}
