package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/caliber/caliber/bundler"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/replay/explore"
	"github.com/caliber/caliber/internal/replay/scenario"
)

func init() { sections = append(sections, section{"explore", exploring}) }

// exploring sets a search beside the least that it could take: the core's own ticks in
// those runs, on both engines, run side by side on the processors.
func exploring(l *lab) {
	shell := l.program("shell")
	// The baseline cannot load a save, and both sides must play the same runs.
	pet := l.project("pet with no old save", func(p *project) {
		l.example("pet")(p)
		check(os.RemoveAll(filepath.Join(p.dir, "scenarios", "saves")))
	})
	for i, p := range []*project{pet, l.dungeon()} {
		runs := []int{200, 20}[i]
		var known []*scenario.Scenario
		for _, name := range must(fsx.Glob(p.dir, "scenarios/*.toml")) {
			known = append(known, must(scenario.Parse(name, []byte(p.read(name)))))
		}
		var scripts []string
		for run := range (explore.Search{Seed: 1, Runs: runs}).Each(nil, known) {
			scripts = append(scripts, run.Events())
		}
		var parts [][]string
		for part := range slices.Chunk(scripts, len(scripts)/runtime.GOMAXPROCS(0)+1) {
			name := fmt.Sprintf("out/runs%d.js", len(parts))
			p.write(name, fmt.Sprintf("var SCRIPTS = %s;", must(json.Marshal(part))))
			parts = append(parts, []string{"ticks", name, bundler.CodeFile, l.tool("replay.js")})
		}
		race(fmt.Sprintf("`watch:explore`, %d runs", runs), p.name, 1, func() time.Duration { return p.do("watch:explore", "--time=1h", fmt.Sprint("--runs=", runs)) },
			"their ticks, over all processors", func() time.Duration {
				began := time.Now()
				var all sync.WaitGroup
				for _, args := range parts {
					all.Go(func() { l.run(p.dir, shell, args...) })
					all.Go(func() { l.run(p.dir, "node", append([]string{l.tool("shell.cjs")}, args...)...) })
				}
				all.Wait()
				return time.Since(began)
			})
	}
}
