package pipeline

import (
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/release"
	"github.com/caliber/caliber/internal/step"
)

// ReleaseBuild runs every check afresh, and signs what they passed.
func ReleaseBuild(ctx context.Context, o Options) int {
	keys := TakeKeys()
	o.NoCache = true
	return run(ctx, o, "release:build", func(p *Project) ([]*step.Step, error) {
		if !p.HasCore() && len(p.Kernels) == 0 {
			return nil, unconfigured("caliber.toml has no [core] or [kernels.NAME], so there is nothing to release")
		}
		// What is wrong with these should not wait for the checks.
		if _, err := (release.Source{}).Date(); err != nil {
			return nil, err
		}
		key, err := keys.SecretKey()
		if err != nil {
			return nil, err
		}
		checks := p.all()
		return append(checks, p.release(step.NewAudit(checks...), key).Step), nil
	})
}

var taken struct {
	sync.Mutex
	release.Keys
}

// TakeKeys moves the secrets out of the environment, so that no child inherits
// them, whoever starts it. It remembers them, because Mage runs several targets
// and projects in one process.
func TakeKeys() release.Keys {
	taken.Lock()
	defer taken.Unlock()
	for name, kept := range map[string]*string{release.SecretKeyVar: &taken.Secret, release.PasswordVar: &taken.Password} {
		if value, ok := os.LookupEnv(name); ok {
			*kept = value
			_ = os.Unsetenv(name) // it fails only for a malformed name
		}
	}
	taken.Public = os.Getenv(release.PublicKeyVar)
	return taken.Keys
}

// release signs and publishes, once every audited step has passed.
func (p *Project) release(audit *step.Audit, key *release.SecretKey) *step.Of[none] {
	s := step.Step{Name: "release", Group: step.Release, Always: true, Key: func(ctx context.Context) (any, error) {
		return nil, allPassed(ctx, audit.Wait())
	}}
	return define(p, s, func(ctx context.Context, job *step.Job) (none, error) {
		contents, err := p.releaseContents(ctx, job, audit)
		if err != nil {
			return none{}, err
		}
		files, err := release.Build(contents, key)
		if err == nil {
			err = release.Publish(ctx, p.Path(release.Dir), files)
		}
		if err == nil {
			job.Summary("%s in %s, from %s, signed by key %s", count(len(files), "file"), release.Dir, contents.Source, release.KeyID(key.Public().ID()))
		}
		return none{}, err
	})
}

// allPassed makes a failure of a skip, which alone leaves the exit status 0.
func allPassed(ctx context.Context, checks []step.Result) error {
	var skipped []diag.Diagnostic
	for _, check := range checks {
		switch check.Status {
		case step.Failed:
			return step.Skip(check.Name + " failed, so nothing is signed")
		case step.Skipped:
			skipped = append(skipped, diag.Diagnostic{
				Name: "release", Message: fmt.Sprintf("nothing is signed, because %s was skipped: %s", check.Name, check.Summary),
				Fix: "build the release where every check can run",
			})
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return diag.Join(skipped)
}
