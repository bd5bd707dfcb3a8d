package release

import (
	"context"
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/base/step"
	"github.com/caliber/caliber/internal/phone"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/release/artifact"
	quickjs "github.com/caliber/caliber/vendor-quickjs"
)

// addCore adds the bundle, and what it is made of.
func (p *packer) addCore(ctx context.Context) error {
	if !p.HasCore() {
		return nil
	}
	bundle := core.Bundle(p.Project).Value(p.job)
	p.Code, p.Map = bundle.Code, bundle.Map
	var allowed []string
	for _, name := range slices.Sorted(maps.Keys(bundle.Files)) {
		if digest, ok := p.checked[name]; ok {
			p.Inputs[name] = digest // it may be outside the work tree
		}
		if fsx.MatchAny(p.Core.Allow, name) {
			allowed = append(allowed, name)
		} else if !strings.HasPrefix(name, core.SDKDir+"/") && !p.isKernelFile(name) {
			p.restsOn(name)
		}
	}
	packages, packagesErr := artifact.Packages(p.Root, allowed)
	engine, engineErr := quickjs.Load(p.Root)
	if err := errors.Join(packagesErr, engineErr); err != nil {
		return err
	}
	p.Components = slices.Concat(p.Components, []artifact.Component{artifact.QuickJS(engine)}, packages)
	return p.addCoreTools(ctx)
}

func (p *packer) addCoreTools(ctx context.Context) (err error) {
	p.Tools["quickjs-ng"] = quickjs.Version
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == "github.com/evanw/esbuild" {
				p.Tools["esbuild"] = module.Version
			}
		}
	}
	for name, command := range p.Engines {
		if shell, err := p.Program(command); err == nil {
			// Not every shell knows --version.
			if version, err := shell.Version(ctx); err == nil {
				p.Tools["engine:"+name] = version
			}
		}
	}
	switch phone.StateOf(p.Project) {
	case phone.Ready:
		maps.Copy(p.Tools, phone.Versions(p.Project))
	case phone.Off:
		p.Checks = append(p.Checks, step.Result{Name: phone.StepName, Group: step.Engine, Status: "off"})
	}
	p.Tools["cc"], err = p.CC.Version(ctx)
	return err
}
