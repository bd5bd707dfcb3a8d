package artifact

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/base/fsx"
)

// App names the project by its package.json. The folder's name would differ
// between checkouts.
func App(root string) (Component, error) {
	app, err := readManifest(root)
	app.Name = cmp.Or(app.Name, "app")
	return app, err
}

// Packages returns the npm packages that hold the files, which are given by
// their paths in the project. The project's own files are in none.
func Packages(root string, files []string) ([]Component, error) {
	found, seen := map[string]Component{}, map[string]bool{}
	for _, file := range files {
		for dir := filepath.Dir(fsx.Abs(root, file)); !seen[dir] && !holds(dir, root); dir = filepath.Dir(dir) {
			seen[dir] = true
			name, installed := installedName(fsx.Rel(root, dir))
			if installed && name == "" {
				continue // a package.json further in is part of the package
			}
			pkg, err := readManifest(dir)
			if err != nil {
				return nil, err
			}
			if pkg.Name = cmp.Or(pkg.Name, name); pkg.Name == "" {
				continue
			}
			if pkg.Notice, err = readNotice(dir); err != nil {
				return nil, err
			}
			pkg.PURL = purl("npm", pkg.Name, pkg.Version)
			found[pkg.PURL] = pkg
			break
		}
	}
	return slices.SortedFunc(maps.Values(found), ByName), nil
}

// holds reports whether dir is root or above it. Another drive's top counts too.
func holds(dir, root string) bool {
	return dir == filepath.Dir(dir) || filepath.IsLocal(fsx.Rel(dir, root))
}

// installedName reports whether dir is in a node_modules, and gives the
// package's name if dir is its top.
func installedName(dir string) (name string, installed bool) {
	parts := strings.Split("/"+dir, "/node_modules/")
	name = parts[len(parts)-1]
	if scope := path.Dir(name); len(parts) == 1 || scope != "." && (scope[0] != '@' || strings.Contains(scope, "/")) {
		name = ""
	}
	return name, len(parts) > 1
}

// readManifest returns an empty component for a folder with no package.json.
func readManifest(dir string) (Component, error) {
	name := filepath.Join(dir, "package.json")
	data, err := fsx.ReadFile(name, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return Component{}, nil
	} else if err != nil {
		return Component{}, err
	}
	var manifest struct {
		Name, Version     string
		License, Licenses any
		Private           any
	}
	if err := json.Unmarshal(fsx.Text(data), &manifest); err != nil {
		return Component{}, fmt.Errorf("%s: %w", name, err)
	}
	// A workspace's package is a link in node_modules. One from git may be private too, and is another's.
	isInstalled := fsx.InNodeModules(fsx.Real(dir))
	return Component{
		Name: manifest.Name, Version: manifest.Version, Licence: cmp.Or(licence(manifest.License), licence(manifest.Licenses)),
		Own: manifest.Private == true && !isInstalled,
	}, nil
}

// licence also reads the object and the list that older packages declare.
func licence(declared any) string {
	switch declared := declared.(type) {
	case string:
		return declared
	case map[string]any:
		return licence(declared["type"])
	case []any:
		var choices []string
		for _, choice := range declared {
			choices = append(choices, licence(choice))
		}
		return strings.Join(choices, " OR ")
	}
	return ""
}
