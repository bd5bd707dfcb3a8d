package release

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/wiring/sprite"
)

// copied returns the user's files of which an archive holds a copy under another
// name: sprites, templates, the saves that scenarios start from, and where links lead.
func (p *packer) copied() []string {
	var dirs []string
	for _, target := range p.Targets {
		dirs = append(dirs, fsx.Rel(p.Root, p.Path(p.Screen.Sprites)))
		if target.Templates != "" {
			dirs = append(dirs, fsx.Rel(p.Root, p.Path(target.Templates)))
		}
	}
	names := p.checkedIn(dirs...)
	if p.HasCore() {
		for _, script := range replay.Scenarios(p.Project).Value(p.job) {
			if script.SavedFile != "" {
				names = append(names, script.SavedFile)
			}
		}
	}
	shipped := slices.Clone(names)
	for _, archive := range p.Archives {
		shipped = slices.AppendSeq(shipped, maps.Keys(archive))
	}
	for _, name := range shipped {
		if _, err := os.Readlink(p.Path(name)); err == nil {
			names = append(names, fsx.Rel(p.Root, fsx.Real(p.Path(name))))
		}
	}
	return slices.DeleteFunc(names, fsx.InNodeModules)
}

func (p *packer) refuseIgnoredCopies(ctx context.Context) error {
	ignored, err := p.checkout.Ignored(ctx, p.copied())
	var list []diag.Diagnostic
	for _, name := range slices.Sorted(maps.Keys(ignored)) {
		if ignored[name] {
			list = append(list, diag.Diagnostic{
				Name: "release", Position: diag.Position{File: name}, Message: "git ignores this file, but a target holds a copy of it, so nothing is signed",
				Fix: "move it out of this folder, or remove the link or scenario that leads to it; or, if it may ship, commit it",
			})
		}
	}
	return errors.Join(err, diag.Join(list))
}

// refuseBrokenImages decodes the PNGs that no check has read, such as the app's icon.
func (p *packer) refuseBrokenImages(context.Context) error {
	var list []diag.Diagnostic
	for _, archive := range slices.Sorted(maps.Keys(p.Archives)) {
		for _, name := range slices.Sorted(maps.Keys(p.Archives[archive])) {
			if !sprite.Is(name) || p.checked[name] != "" {
				continue
			}
			if _, err := sprite.Decode(p.Archives[archive][name].Data); err != nil {
				list = append(list, diag.Diagnostic{
					Name: "release", Position: diag.Position{File: name}, Message: "cannot use this image, so nothing is signed: " + err.Error(),
					Fix: "export it again as a PNG; with Git LFS, run git lfs pull",
				})
			}
		}
	}
	return diag.Join(list)
}
