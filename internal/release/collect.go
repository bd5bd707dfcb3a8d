package release

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/fsx"
)

const maxFileSize = 256 << 20

// litter is what builds, editors and store signing leave in a target's folder,
// in lower case.
const litter = "{build,**/{.cxx,.gradle,.kotlin,.idea,.git,.build,node_modules,deriveddata,xcuserdata,.ds_store,._*," +
	".env,.env.*,{local,key,keystore,signing,secrets}.properties,credentials.json," +
	"*.{jks,keystore,p12,pfx,p8,pem,key,mobileprovision}," + fsx.TempPrefix + "*}}"

// Own returns the paths of the files that belong to a folder in which users
// also work and build. These are the files that git tracks, and the new ones
// that are neither ignored nor litter. Where git has no say, it is all but the
// litter.
func (c Checkout) Own(ctx context.Context, dir string) ([]string, error) {
	tracked, trackedErr := c.list(ctx, dir, "--cached", "--recurse-submodules")
	others, othersErr := c.list(ctx, dir, "--others")
	if err := errors.Join(trackedErr, othersErr); err != nil {
		return nil, err
	}
	isNew, gitHasSay := among(others), len(tracked)+len(others) > 0

	names := slices.DeleteFunc(tracked, func(name string) bool {
		_, err := os.Lstat(fsx.Abs(c.Root, name))
		return errors.Is(err, fs.ErrNotExist)
	})
	err := fs.WalkDir(os.DirFS(c.Root), dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == dir:
			return err
		case fsx.Match(litter, strings.ToLower(strings.TrimPrefix(name, dir+"/"))):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case isNew(name) || !gitHasSay && !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// Read returns the files at the paths. A link stands for the file that it leads
// to, which must be in the project: anything else is not the release's to give.
func (c Checkout) Read(names []string) (Tree, error) {
	tree := Tree{}
	for _, name := range names {
		target, err := filepath.EvalSymlinks(fsx.Abs(c.Root, name))
		if err != nil {
			return nil, failure(name, fmt.Sprintf("this cannot be released: %v", err), "restore it, or remove the link")
		}
		info, err := os.Stat(target)
		if err != nil {
			return nil, err
		}
		if !info.Mode().IsRegular() || !filepath.IsLocal(fsx.Rel(c.Root, target)) {
			return nil, failure(name, "this is not a file, or is a link out of the project, so no archive can hold it", "put a copy in its place, or have git ignore it")
		}
		data, err := fsx.ReadFile(target, maxFileSize)
		if err != nil {
			return nil, err
		}
		tree[name] = File{Data: data, Executable: info.Mode()&0o100 != 0}
	}
	return tree, nil
}
