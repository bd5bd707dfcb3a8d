package pipeline

import (
	"fmt"
	"os"
	"path"

	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/sprite"
	"github.com/caliber/caliber/internal/step"
)

// warnOfScenes names what the starter views would not draw. These are warnings
// because the views are the user's, who may have taught them more.
func (p *Project) warnOfScenes(job *step.Job, results []replay.Result) {
	named := map[string]bool{}
	for i, result := range results {
		script := p.scenarios().Value()[i]
		warn := func(message, fix string) {
			job.Report(diag.Diagnostic{Severity: diag.Warning, Name: "scene", Position: diag.Position{File: script.File}, Message: message, Fix: fix})
		}
		if odd := result.Scenes.Odd; odd != "" && !named[""] {
			named[""] = true
			warn(fmt.Sprintf("the starter views cannot draw the scene at %s: %.200s", script.When(result.Scenes.OddFrame), odd),
				"return the SDK's Scene type, with finite numbers")
		}
		for _, image := range result.Scenes.Images {
			file := path.Join(p.Screen.Sprites, sprite.File(image))
			if named[file] {
				continue
			}
			named[file] = true
			job.Track(p.Path(file))
			if _, err := os.Stat(p.Path(file)); err != nil {
				warn(fmt.Sprintf("a scene names the image %q, but there is no %s", image, file), "add the file, or correct the name")
			}
		}
	}
}
