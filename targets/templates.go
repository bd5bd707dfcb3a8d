package targets

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/emit"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/tomlfile"
	"github.com/caliber/caliber/internal/base/words"
	"github.com/caliber/caliber/templates"
)

// manifestName is the file that makes a folder of templates a target.
const manifestName = "target.toml"

// templateSuffix marks a file that is filled in. Any other is copied.
const templateSuffix = ".tmpl"

// Manifest is a target.toml. Each doc tag is the key's description for users.
type Manifest struct {
	Starters []string          `toml:"starters" doc:"Globs of emitted files that are written once, and are then the user's."`
	Sprites  string            `toml:"sprites" doc:"The folder that gets a copy of the sprites."`
	Rename   map[string]string `toml:"rename" doc:"Where a file goes, if not to its own path. The new path is a template."`
}

// Templates is a target made of a folder of files and a manifest.
type Templates struct {
	Dir     string            // for messages
	Content map[string][]byte // by path in Dir
	Funcs   template.FuncMap  // beside those that every template has
}

// Embedded returns one of Caliber's own folders of templates.
func Embedded(dir string) Templates {
	t := Templates{Dir: "templates/" + dir, Content: map[string][]byte{}}
	// Reading an embedded folder cannot fail.
	_ = fs.WalkDir(templates.FS, dir, func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			t.Content[strings.TrimPrefix(name, dir+"/")] = templates.Read(name)
		}
		return nil
	})
	return t
}

// Add puts another's files in a folder, and takes on its functions. A file replaces any
// that would be emitted to the same path.
func (t *Templates) Add(dir string, other Templates) {
	if t.Content == nil {
		t.Content = map[string][]byte{}
	}
	for name, data := range other.Content {
		delete(t.Content, strings.TrimSuffix(path.Join(dir, name), templateSuffix))
		t.Content[path.Join(dir, name)] = data
	}
	if other.Funcs != nil {
		t.Funcs = other.Funcs
	}
}

// Remove drops the files that match any of the globs.
func (t *Templates) Remove(globs ...string) {
	maps.DeleteFunc(t.Content, func(name string, _ []byte) bool { return fsx.MatchAny(globs, name) })
}

// Files renders the templates for a project.
func (t Templates) Files(p Project) ([]File, error) {
	var m Manifest
	manifest, err := t.readManifest(&m)
	if err != nil {
		return nil, err
	}

	var files []File
	origins := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(t.Content)) {
		if name == manifestName {
			continue
		}
		to, isTemplate := strings.CutSuffix(name, templateSuffix)
		if pattern, ok := m.Rename[name]; ok {
			to = rename(manifest, name, pattern, p)
		}
		// On macOS and Windows, two names that differ in case are one file.
		if other, taken := origins[strings.ToLower(to)]; taken {
			manifest.Problem(tomlfile.Key{"rename", name}, "rename or remove one", "%s and %s would both become %s", other, name, to)
		}
		origins[strings.ToLower(to)] = name

		data := t.Content[name]
		if isTemplate {
			if data, err = render(path.Join(t.Dir, name), fsx.Text(data), p, t.Funcs); err != nil {
				return nil, err
			}
		}
		if fsx.MatchAny(m.Starters, to) {
			files = append(files, File{Path: to, Data: data, Starter: true})
		} else {
			files = append(files, generated(to, data))
		}
	}

	if m.Sprites != "" {
		for _, sprite := range p.Sprites {
			files = append(files, File{Path: path.Join(m.Sprites, sprite.Name+".png"), Data: sprite.PNG})
		}
	}
	return files, manifest.Err()
}

func (t Templates) readManifest(m *Manifest) (*tomlfile.File, error) {
	name := path.Join(t.Dir, manifestName)
	text, ok := t.Content[manifestName]
	if !ok {
		return nil, diag.Diagnostic{
			Severity: diag.Fatal, Name: "target", Position: diag.Position{File: name}, Message: "this manifest is missing",
			Fix: "create it, even if empty, or correct templates in caliber.toml",
		}
	}
	file, err := tomlfile.Decode(name, text, m)
	if err != nil {
		return nil, err
	}
	for i, glob := range m.Starters {
		if !doublestar.ValidatePattern(glob) {
			file.Problem(tomlfile.Key{"starters", strconv.Itoa(i)}, `write it like "src/**"`, "%q is not a valid glob", glob)
		}
	}
	if m.Sprites != "" {
		checkInside(file, tomlfile.Key{"sprites"}, m.Sprites)
	}
	for _, from := range slices.Sorted(maps.Keys(m.Rename)) {
		if _, ok := t.Content[from]; !ok {
			file.Problem(tomlfile.Key{"rename", from}, words.Nearest(from, slices.Sorted(maps.Keys(t.Content))), "there is no file %s to rename", from)
		}
	}
	return file, file.Err()
}

func rename(manifest *tomlfile.File, name, pattern string, p Project) string {
	at := tomlfile.Key{"rename", name}
	to, err := render(manifestName, []byte(pattern), p, nil)
	if problem, ok := errors.AsType[diag.Diagnostic](err); ok {
		manifest.Problem(at, problem.Fix, "%s", problem.Message)
		return name
	}
	checkInside(manifest, at, string(to))
	return string(to)
}

func checkInside(manifest *tomlfile.File, at tomlfile.Key, name string) {
	if !fs.ValidPath(path.Clean(name)) || path.Clean(name) == "." || strings.ContainsAny(name, `\:`) {
		manifest.Problem(at, "write a relative path, with forward slashes and no ..", "%q is outside the target's folder", name)
	}
}

// generated adds the notice to text. A byte order mark would no longer be first,
// so it goes.
func generated(name string, data []byte) File {
	if !slices.Contains(data, 0) {
		data = fsx.Text(data)
	}
	return File(emit.Generated(path.Clean(name), data))
}
