// Package explore searches random play for a run in which engines disagree, or
// the core throws, nears a limit or has a scene that cannot be drawn.
package explore

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/caliber/caliber/internal/engine/host"
	"github.com/caliber/caliber/internal/replay/player"
	"github.com/caliber/caliber/internal/replay/scenario"
	"github.com/caliber/caliber/targets/api"
)

// Search says how long to look. It ends at whichever limit comes first.
type Search struct {
	Seed uint64
	Runs int
	Time time.Duration
	// Of several searches with one seed, this one plays only each run whose number
	// leaves Shard when it is divided by Shards.
	Shard, Shards int
	// Scenes is optional. It hears from the engines that have SeeScenes set.
	Scenes SceneJudge
}

// A SceneJudge says why the scenes of a replay cannot be drawn. It is called from several goroutines.
type SceneJudge func(scenario.Script, player.Scenes) error

func (judge SceneJudge) of(script scenario.Script, result player.Result) error {
	if judge == nil {
		return nil
	}
	return judge(script, result.Scenes)
}

// Outcome is what a search found.
type Outcome struct {
	Runs   int
	Frames int64
	// Found is a short run that shows a fault, or nil.
	Found *scenario.Scenario
}

// shrinkTime bounds shrinking, since each try of a hang costs its time limit.
const shrinkTime = 20 * time.Second

// Run plays random runs on all the engines, and shrinks the first that fails. The same
// seed, API and known scenarios give the same runs.
func (search Search) Run(ctx context.Context, engines []player.Engine, of *api.API, known []*scenario.Scenario, progress func(string, ...any)) (Outcome, error) {
	next, stop := iter.Pull(search.Each(of, known))
	defer stop()
	q := &queue{next: next, ends: time.Now().Add(search.Time), progress: progress}
	var sharing []player.Engine
	for _, engine := range engines {
		sharing = append(sharing, engine.SharingRealm())
	}
	var workers errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() error {
			fresh, shared := open(ctx, engines), open(ctx, sharing)
			defer fresh.close()
			defer shared.close()
			canShare := true
			for number, run := q.take(); run != nil; number, run = q.take() {
				if canShare {
					fault, _, err := shared.play(run, search.Scenes)
					if canShare = fault == "" && err == nil; canShare {
						continue
					}
					shared.close()
				}
				if fault, culprits, err := fresh.play(run, search.Scenes); err != nil || fault != "" {
					q.stop(finding{number, run, fault, culprits})
					return err
				}
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil || q.found.run == nil {
		return q.outcome, err
	}

	progress("shrinking run %d", q.found.number)
	var culprits sessions
	for _, i := range q.found.culprits {
		culprits = append(culprits, engines[i].Open(ctx))
	}
	defer culprits.close()
	deadline := time.Now().Add(shrinkTime)
	q.outcome.Found = shrink(q.found.run, func(smaller *scenario.Scenario) bool {
		if time.Now().After(deadline) {
			return false
		}
		again, _, _ := culprits.play(smaller, search.Scenes) // an error is not this fault
		return again == q.found.fault
	})
	culprits.expectThrows(q.outcome.Found)
	return q.outcome, ctx.Err()
}

// Each returns the runs that the search would play if it found nothing.
func (search Search) Each(of *api.API, known []*scenario.Scenario) iter.Seq[*scenario.Scenario] {
	return func(yield func(*scenario.Scenario) bool) {
		g := newGenerator(of, known)
		for number := search.Shard; number < search.Runs && yield(g.run(search.Seed, number)); {
			number += max(search.Shards, 1)
		}
	}
}

// A queue hands runs out in order, until there is a finding or the search is over.
type queue struct {
	ends     time.Time
	progress func(string, ...any)

	mu      sync.Mutex
	next    func() (*scenario.Scenario, bool)
	outcome Outcome
	found   finding
}

type finding struct {
	number   int
	run      *scenario.Scenario
	fault    string
	culprits []int
}

func (q *queue) take() (number int, _ *scenario.Scenario) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.found.run != nil || q.outcome.Runs > 0 && time.Now().After(q.ends) {
		return 0, nil
	}
	run, ok := q.next()
	if ok {
		q.outcome.Runs++
		q.outcome.Frames += run.Frames()
		q.progress("run %d", q.outcome.Runs)
	}
	return q.outcome.Runs, run
}

// stop keeps the earliest finding, so that the outcome does not depend on which worker is faster.
func (q *queue) stop(f finding) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.found.run == nil || f.number < q.found.number {
		q.found = f
	}
}

// expectThrows makes a run into a scenario as a person would write it, in which each
// call that every engine refuses says so.
func (all sessions) expectThrows(run *scenario.Scenario) {
	var throws [][]bool
	for _, session := range all {
		throws = append(throws, throwsIn(session.Play(run.Events())))
	}
	run.CallsMayRefuse = false
	call := 0
	for i, input := range run.Inputs {
		if input.Call != "" {
			run.Inputs[i].Throws = !slices.ContainsFunc(throws, func(threw []bool) bool { return call >= len(threw) || !threw[call] })
			call++
		}
	}
}

// throwsIn says of each call that ended whether it threw.
func throwsIn(trace *player.Trace) (threw []bool) {
	see := func() {
		for _, event := range trace.Events {
			if event.Kind == "result" || event.Kind == "threw" {
				threw = append(threw, event.Kind == "threw")
			}
		}
	}
	for trace.Next() {
		see()
	}
	if trace.Err() != nil {
		see() // the events of the frame that failed
	}
	return threw
}

type sessions []*player.Session

func open(ctx context.Context, engines []player.Engine) (all sessions) {
	for _, engine := range engines {
		all = append(all, engine.Open(ctx))
	}
	return all
}

func (all sessions) close() {
	for _, session := range all {
		session.Close()
	}
}

// play returns the kind of fault that a run shows, or "", and the sessions that
// are enough to show it.
func (all sessions) play(run *scenario.Scenario, judge SceneJudge) (fault string, culprits []int, err error) {
	script := run.Script("")
	results, errs := make([]player.Result, len(all)), make([]error, len(all))
	var playing sync.WaitGroup
	for i, session := range all {
		playing.Go(func() { results[i], errs[i] = session.Record(script) })
	}
	playing.Wait()

	for i, err := range errs {
		if thrown, ok := errors.AsType[host.Thrown](err); ok {
			// A smaller run may show the same fault with other values.
			message, _, _ := strings.Cut(string(thrown), "\n")
			message, _, _ = strings.Cut(message, ", but is ")
			return "threw " + strings.Join(strings.FieldsFunc(message, unicode.IsDigit), ""), []int{i}, nil
		} else if err != nil {
			return "", nil, err
		}
	}
	for i, result := range results {
		if result.Recording.Hash != results[0].Recording.Hash {
			return "disagreed", []int{0, i}, nil
		}
	}
	if judge.of(script, results[0]) != nil {
		fault, culprits = "scene", []int{0}
	}
	return fault, culprits, nil
}
