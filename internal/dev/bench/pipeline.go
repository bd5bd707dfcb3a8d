package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/engine/host"
	"github.com/caliber/caliber/internal/replay/scenario"
	quickjs "github.com/caliber/caliber/vendor-quickjs"
)

func noOp(l *lab) {
	turbo := l.native("{turbo-*,@turbo/*}/bin/turbo")
	for _, p := range l.inputs() {
		cached := func() cost { return l.run(p.dir, turbo, "run", "all") }
		if cached(); !strings.Contains(string(cached().output), "FULL TURBO") {
			check(fmt.Errorf("turbo missed its cache in %s", p.name))
		}
		race("`watch:all`, nothing changed", p.name, 41, func() time.Duration { return p.do("watch:all") },
			"Turborepo's binary, full cache hit", func() time.Duration { return cached().time })
	}
}

func throughMage(l *lab) {
	mage := func(target string) trial {
		return func() time.Duration { return l.run(l.checkout, "go", "tool", "mage", target).time }
	}
	mage("watch:all")()
	race("`mage watch:all`, nothing changed", "the examples", 21, mage("watch:all"), "an empty Mage target", mage("nothing"))
}

func (p *project) afterEdit(timed trial) trial {
	return func() time.Duration {
		p.edit()
		return timed()
	}
}

func (p *project) plainBundle() time.Duration { return p.run(p.dir, "node", p.tool("bundle.cjs")).time }

func checkAfterEdit(l *lab) {
	const path = "`watch:check` after an edit"
	ours := func(p *project) trial { return p.afterEdit(func() time.Duration { return p.do("watch:check") }) }
	for _, p := range []*project{l.pet(), l.generated(200), l.dungeon()} {
		race(path, p.name, 21, ours(p), "a Node script on esbuild's API", p.afterEdit(p.plainBundle))
	}
	esbuild := l.native("@esbuild/*/bin/esbuild")
	for _, p := range []*project{l.generated(200), l.dungeon(), l.generated(2000)} {
		race(path, p.name, 21, ours(p), "esbuild's binary alone", p.afterEdit(func() time.Duration {
			return l.run(p.dir, esbuild, entry, "--bundle", "--format=iife", "--target=es2020", "--sourcemap", "--metafile=out/meta.json", "--outfile=out/core.js").time
		}))
	}
}

func allAfterEdit(l *lab) {
	shell := l.program("shell")
	for _, p := range l.inputs() {
		var scripts []string
		for _, name := range must(fsx.Glob(p.dir, "scenarios/*.toml")) {
			scripts = append(scripts, must(scenario.Parse(name, []byte(p.read(name)))).Events())
		}
		p.write("out/scripts.js", fmt.Sprintf("var SCRIPTS = %s;", must(json.Marshal(scripts))))
		files := []string{"out/scripts.js", "out/core.js", l.tool("replay.js")}
		timed := func() time.Duration { return l.run(p.dir, shell, append([]string{"time"}, files...)...).time }
		all := p.afterEdit(func() time.Duration { return p.do("watch:all") })
		race("`watch:all` after an edit", p.name, 9, all,
			"plain scripts in turn", p.afterEdit(func() time.Duration {
				return p.plainBundle() +
					l.run(p.dir, "node", append([]string{l.tool("shell.cjs"), "hash"}, files...)...).time +
					l.run(p.dir, shell, append([]string{"hash"}, files...)...).time +
					timed()
			}))
		race("`watch:all` after an edit", p.name, 9, all, "only the timed replay on QuickJS", timed)
	}
}

func cold(l *lab) {
	pet := l.pet()
	clone := func(cache func() string, without ...string) trial {
		return func() time.Duration {
			dir := must(os.MkdirTemp(l.dir, "clone"))
			l.run(dir, "git", "clone", "-q", pet.dir, ".")
			for _, name := range without {
				check(os.RemoveAll(filepath.Join(dir, name)))
			}
			return l.run(dir, "env", "CALIBER_CACHE="+cache(), l.caliber, "watch:all").time
		}
	}
	empty := func() string { return must(os.MkdirTemp(l.dir, "cache")) }
	compile := func() time.Duration {
		cc := l.builder.CC
		return l.run(pet.dir, cc.Path, slices.Concat(cc.Args, host.Flags, []string{"-c", quickjs.Dir + "/quickjs.c", "-o", filepath.Join(l.dir, "quickjs.o")})...).time
	}
	const limit = "one compile of quickjs.c"
	race("`watch:all`, empty cache", "pet, a fresh clone", 3, clone(empty), limit, compile)
	race("`watch:all`, empty cache", "pet, with the engine to fetch", 3, clone(empty, quickjs.Dir), limit, compile)
	race("`watch:all`, warm user cache", "pet, a fresh clone", 1, clone(func() string { return l.builder.Cache.Dir }), limit, compile)
}
