package dev

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/caliber/caliber/internal/fsx"
)

// OnChange calls build whenever the project may have changed, until ctx ends.
// build returns the files that it rests on; those given first are the last
// build's.
//
// It polls, which works alike on every system, in containers and on shared
// folders. A needless call is cheap, since the steps' cache judges by content.
func OnChange(ctx context.Context, root string, files []string, build func() []string) {
	// The build's own files are looked at often. The rest of the project is looked
	// at now and then, since a build that fails cannot say what would mend it.
	const often, seldom = 15 * time.Millisecond, 400 * time.Millisecond
	var built, last, project stamps
	var nextWalk time.Time
	for pause := often; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		now := stampsOf(files)
		pause = max(often, 5*time.Since(began))
		if began = time.Now(); began.After(nextWalk) {
			if walked := stampsOf(sourcesIn(root)); !maps.Equal(walked, project) {
				project, built = walked, nil
			}
			nextWalk = time.Now().Add(max(seldom, 20*time.Since(began)))
		}
		// Waiting for two looks to agree lets an editor finish writing. A file that is
		// new to the list has no stamp from before the build, so it causes one more.
		if maps.Equal(now, last) && (built == nil || !maps.Equal(now, built)) {
			built, files = now, build()
		}
		last = now
	}
}

// stamps change when files do. They are by path.
type stamps map[string]string

func stampsOf(paths []string) stamps {
	all := make(stamps, len(paths))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			changed, inode, _ := fsx.ChangeTime(info)
			all[path] = fmt.Sprint(changed.UnixNano(), inode, info.ModTime().UnixNano(), info.Size())
		}
	}
	return all
}

// sourcesIn returns the files under root that a build or the page could use.
func sourcesIn(root string) (paths []string) {
	kinds := []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json", ".go", ".toml", ".png"}
	// What cannot be read cannot be built either.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case path == root:
		case entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "node_modules" ||
			path == filepath.Join(root, "ios") || path == filepath.Join(root, "android")):
			return fs.SkipDir
		case slices.Contains(kinds, filepath.Ext(path)):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
