package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/step"
	"github.com/caliber/caliber/targets"
)

// These stop a setting that points at a whole project, or a link that loops.
const (
	maxTreeEntries = 20_000
	maxTreeDepth   = 32
)

// readTree returns the wanted files below a folder, by their paths in it, and
// makes them and the folders' names a step's inputs. An absent folder is empty.
func (p *Project) readTree(job *step.Job, top string, wanted func(name string) bool) (map[string][]byte, error) {
	files := map[string][]byte{}
	seen := 0
	var read func(dir string) error
	read = func(dir string) error {
		job.Track(p.Path(path.Join(top, dir)))
		entries, err := os.ReadDir(p.Path(path.Join(top, dir)))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if seen += len(entries); seen > maxTreeEntries || strings.Count(dir, "/") > maxTreeDepth {
			return diag.Diagnostic{
				Severity: diag.Fatal, Name: "config", Position: diag.Position{File: top},
				Message: fmt.Sprintf("this folder has over %d entries or %d levels", maxTreeEntries, maxTreeDepth),
				Fix:     "name a folder that holds nothing else, and no link to itself",
			}
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			file := p.Path(path.Join(top, name))
			var err error
			if info, _ := os.Stat(file); info != nil && info.IsDir() && entry.Name() != ".git" {
				err = read(name)
			} else if wanted(name) && entry.Name() != ".git" {
				files[name], err = job.ReadFile(file, targets.MaxFileSize)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return files, read("")
}
