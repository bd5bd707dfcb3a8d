package phone

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/project"
)

// A cache is a folder for Metro's and V8's caches, with a record of the tools and configs
// that filled it. Metro's own key leaves some of them out, such as a Babel plugin's code, and
// on a hit it does not load them. So the record lasts as long as the folder, and when anything
// in it changes, both start afresh.
type cache struct {
	record
	// toolchain is like Files, for the thousand that make up Expo, Metro and Babel. Their packages
	// stand for them in the record, so they are looked at only when Metro has to run.
	toolchain map[string]string
	root, dir string
	isNew     bool
}

type record struct {
	// ID changes when the cache starts afresh, and so stands for all of the record in a step's key.
	ID    string
	App   string
	Files map[string]string // signatures, by absolute path
	// Words are those in the app's configs that may name a variable of the environment.
	Words       []string
	Environment string // a digest
}

const recordFile, toolchainFile = "inputs.json", "toolchain.json"

// openCache changes nothing on disk.
func openCache(p *project.Project) *cache {
	c := &cache{root: p.Root, dir: p.Work("phone/cache")}
	if !c.read(recordFile, &c.record) || c.App != appDir(p) || c.Environment != environment(c.Words) || !holds(c.Files) {
		c.App = appDir(p)
		c.renew()
	}
	return c
}

func (c *cache) renew() {
	c.record, c.toolchain, c.isNew = record{ID: rand.Text(), App: c.App, Files: map[string]string{}}, map[string]string{}, true
}

func (c *cache) read(name string, into any) bool {
	data, err := fsx.ReadFile(filepath.Join(c.dir, name), maxFileSize)
	return err == nil && json.Unmarshal(data, into) == nil
}

func (c *cache) write(name string, value any) error {
	data, _ := json.Marshal(value) // it holds only strings
	return fsx.WriteFile(filepath.Join(c.dir, name), data)
}

func holds(signatures map[string]string) bool {
	for file, recorded := range signatures {
		if signature(file) != recorded {
			return false
		}
	}
	return len(signatures) > 0
}

// begin readies the folder. It has no record while Metro runs, since a run may be killed.
func (c *cache) begin() error {
	if !c.isNew && c.read(toolchainFile, &c.toolchain) && holds(c.toolchain) {
		return os.Remove(filepath.Join(c.dir, recordFile))
	} else if !c.isNew {
		c.renew()
	}
	return errors.Join(os.RemoveAll(c.dir), os.MkdirAll(c.dir, 0o777))
}

// installs returns the files that each package manager writes when it installs.
func (c *cache) installs() (files []string) {
	for dir := c.App; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range []string{"expo/package.json", ".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"} {
			files = append(files, filepath.Join(dir, "node_modules", name))
		}
	}
	return files
}

// end adds the files that a run used to the record.
func (c *cache) end(files []string, began time.Time) error {
	work := filepath.Join(c.root, project.WorkDir) + string(filepath.Separator)
	inToolchain := regexp.MustCompile(`^(.*/node_modules/(?:(?:@babel|@expo|@react-native)/|metro|babel-preset-expo)[^/]*)/`)
	for files = append(files, c.installs()...); len(files) > 0; files = files[1:] {
		file, into := files[0], c.Files
		_, known := c.Files[file]
		if _, inTools := c.toolchain[file]; known || inTools || strings.HasPrefix(file, work) {
			continue
		} else if home := inToolchain.FindStringSubmatch(file); home != nil && filepath.Base(file) != "package.json" {
			files, into = append(files, filepath.Join(home[1], "package.json")), c.toolchain
		}
		into[file] = signature(file)
		if info, err := os.Stat(file); err != nil || info.IsDir() {
			continue
		} else if changed, _, _ := fsx.ChangeTime(info); changed.After(began) {
			into[file] = "changed during the run"
		}
		if !fsx.InNodeModules(file) {
			text, _ := fsx.ReadFile(file, 1<<20) // a larger one is no config
			c.Words = append(c.Words, wordsIn(text)...)
		}
	}
	slices.Sort(c.Words)
	c.Words, c.isNew = slices.Compact(c.Words), false
	c.Environment = environment(c.Words)
	return cmp.Or(c.write(toolchainFile, c.toolchain), c.write(recordFile, c.record))
}

// configs returns the app's own configs of Metro and Babel.
func (c *cache) configs() (names []string) {
	for _, file := range slices.Sorted(maps.Keys(c.Files)) {
		if c.Files[file] != "" && !fsx.InNodeModules(file) && slices.Contains([]string{"babel", "babelrc", "metro"}, fsx.Stem(filepath.Base(file))) {
			names = append(names, fsx.Rel(c.root, file))
		}
	}
	return names
}

// signature changes when a file does, and is "" if there is none. An installed file is not read.
func signature(file string) string {
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return ""
	case info.IsDir():
		return "folder"
	case fsx.InNodeModules(file) && fsx.Stamp(info) != "":
		return fsx.Stamp(info)
	}
	data, _ := fsx.ReadFile(file, maxFileSize) // Node could not read it either
	return fsx.Digest(data)
}

// wordsIn returns what follows env, and each word in capitals, which may be destructured from it.
func wordsIn(text []byte) (words []string) {
	for _, match := range regexp.MustCompile(`\benv\W{1,3}(\w+)|\b([A-Z][A-Z0-9_]+)\b`).FindAllSubmatch(text, -1) {
		words = append(words, string(match[1])+string(match[2]))
	}
	return words
}

// environment returns a digest of the variables that Expo and Babel read, and of those named.
func environment(names []string) string {
	return fsx.Digest([]byte(strings.Join(slices.Sorted(slices.Values(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		isTheirs := strings.HasPrefix(name, "EXPO_") || strings.HasPrefix(name, "BABEL_") || name == "NODE_OPTIONS" || name == "NODE_PATH"
		isOurs := name == "EXPO_OFFLINE" || name == "EXPO_NO_TELEMETRY" || name == "NODE_ENV"
		return isOurs || !isTheirs && !slices.Contains(names, name)
	}))), "\x00")))
}
