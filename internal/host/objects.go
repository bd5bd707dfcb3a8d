package host

import (
	"context"
	"maps"
)

// Objects compiles all that an app compiles, given its generated C files by name,
// and returns the paths of the objects. Those of the host are left in dir.
func (b Builder) Objects(ctx context.Context, dir string, generated map[string][]byte) ([]string, error) {
	toolchain, err := b.identify(ctx)
	if err != nil {
		return nil, err
	}
	files := Files()
	maps.Copy(files, generated)
	return b.objects(ctx, toolchain, dir, files, Sources)
}
