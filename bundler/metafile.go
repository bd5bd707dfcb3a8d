package bundler

import "encoding/json"

// Metafile is esbuild's account of a bundle. Its names are paths from the project.
type Metafile struct {
	Inputs map[string]Module
	Output
}

// Module is a file that esbuild read.
type Module struct {
	Format  string // "cjs" for CommonJS
	Imports []Import
}

// Import leads from a specifier, which is its Original, to a Path.
type Import struct {
	Path, Original, Kind string
	External             bool // also true of an erased import of types
}

// Output is what went into the bundle's code.
type Output struct {
	EntryPoint string
	Externals  []Import                               `json:"imports"`
	Sizes      map[string]struct{ BytesInOutput int } `json:"inputs"`
}

func parseMetafile(text []byte) (*Metafile, error) {
	var file struct {
		Inputs  map[string]Module
		Outputs map[string]Output
	}
	err := json.Unmarshal(text, &file)
	return &Metafile{file.Inputs, file.Outputs[CodeFile]}, err
}

// Metafile returns what Meta holds.
func (b *Bundle) Metafile() (*Metafile, error) {
	if b.metafile != nil {
		return b.metafile, nil
	}
	return parseMetafile(b.Meta)
}
