package pipeline

import (
	"context"
	"errors"
	"os"

	"github.com/caliber/caliber/internal/config"
	"github.com/caliber/caliber/internal/localtime"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/step"
)

func (p *Project) localTime() *step.Of[none] {
	engine, scripts := p.engine(), p.scenarios()
	s := step.Step{Name: "local-time", Group: step.Engine, Needs: needs(engine.Step, scripts.Step), Key: p.node.key(os.Getenv("TZDIR"), os.Getenv("ZONEINFO"))}
	return define(p, s, func(ctx context.Context, job *step.Job) (none, error) {
		spans := localtime.Spans(scripts.Value())
		zones := map[string]bool{}
		for _, span := range spans {
			zones[span.Zone] = true
			job.Track(localtime.ZoneFile(span.Zone))
		}
		dir, probe := p.work("probe"), []byte(localtime.Probe)
		limits := config.Default().Limits()
		bytecode, compileErr := replay.Compile(ctx, engine.Value(), probe)
		quick, quickErr := replay.QuickJS(engine.Value(), dir, bytecode, limits)
		node, nodeErr := replay.Node(p.node.Tool, dir, probe, limits)
		if err := errors.Join(compileErr, quickErr, nodeErr); err != nil {
			return none{}, err
		}
		for _, engine := range []replay.Engine{quick, node} {
			instants, err := localtime.Check(ctx, engine, spans)
			if err != nil {
				return none{}, err
			}
			job.Summary("%s in %s", count(instants, "instant"), count(len(zones), "zone"))
		}
		return none{}, nil
	})
}
