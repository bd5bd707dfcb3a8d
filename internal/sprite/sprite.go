// Package sprite reads the images that a scene names.
package sprite

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"

	"github.com/caliber/caliber/internal/fsx"
)

// MaxSize is far above any image for a watch's screen.
const MaxSize = 8 << 20

// File returns the path of an image in the sprites' folder.
func File(name string) string { return name + ".png" }

// Read returns an image from the sprites' folder. The name comes from a core or
// a browser, so neither it nor a link may lead out of the folder, or to
// anything but a PNG.
func Read(dir, name string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file := File(name)
	if info, err := fs.Stat(root.FS(), file); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > MaxSize {
		return nil, fmt.Errorf("%s is not a file of at most %s", file, fsx.Size(MaxSize))
	}
	data, err := root.ReadFile(file)
	if err == nil && !bytes.HasPrefix(data, []byte("\x89PNG\r\n\x1a\n")) {
		return nil, fmt.Errorf("%s is not a PNG", file)
	}
	return data, err
}
