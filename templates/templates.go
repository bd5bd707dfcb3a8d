// Package templates holds what Caliber emits, as real files of each language.
package templates

import (
	"embed"
	"io/fs"
)

// FS holds one folder for each thing that is emitted.
//
//go:embed all:*
var FS embed.FS

// Read returns a template. Names are fixed at compile time, so a missing one
// is a bug in Caliber.
func Read(name string) []byte {
	data, err := fs.ReadFile(FS, name)
	if err != nil {
		panic(err)
	}
	return data
}
