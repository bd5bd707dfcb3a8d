package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/release"
	"github.com/caliber/caliber/internal/report"
	"github.com/caliber/caliber/internal/step"
)

// ReleaseKeygen writes a new pair of keys.
func ReleaseKeygen(ctx context.Context, o Options) int {
	keys := TakeKeys()
	return alone(o, "release:keygen", func() (string, any, error) {
		public, err := keys.Generate()
		if err != nil {
			return "", nil, err
		}
		protection := "under its password"
		if keys.Password == "" {
			protection = "with no password"
		}
		summary := fmt.Sprintf("secret key in %s, %s; public key %s in %s", keys.Secret, protection, public, keys.Public)
		return summary, map[string]string{"publicKey": public.String()}, warnIfInGit(ctx, keys.Secret)
	})
}

func warnIfInGit(ctx context.Context, secret string) error {
	if checkout, _ := release.OpenCheckout(ctx, filepath.Dir(secret), filepath.Base(secret)); !checkout.InGit() {
		return nil
	}
	return diag.Diagnostic{
		Severity: diag.Warning, Name: "release", Message: "the secret key is in a git work tree, and git does not ignore it",
		Fix: "move it out of the repository before you commit",
	}
}

// ReleaseVerify checks the release in dir against the public key. It needs no
// project.
func ReleaseVerify(dir string) Target {
	return func(_ context.Context, o Options) int {
		return alone(o, "release:verify", func() (string, any, error) {
			key, err := TakeKeys().PublicKey()
			if err != nil {
				return "", nil, err
			}
			verified, err := release.Verify(dir, key)
			if err != nil {
				return "", nil, err
			}
			return fmt.Sprintf("%s signed by key %s: %s", count(verified.Files, "file"), verified.Key, verified.Comment), verified, nil
		})
	}
}

// alone reports on one piece of work that needs no project, as run does on steps.
func alone(o Options, target string, work func() (summary string, data any, err error)) int {
	began := time.Now()
	summary, data, err := work()
	_, name, _ := strings.Cut(target, ":")
	result := step.Result{Name: name, Group: step.Release, Status: step.Failed, Summary: summary, Duration: time.Since(began), Diagnostics: diag.From(err)}
	if diag.ExitStatus(result.Diagnostics) == 0 {
		result.Status = step.Passed
		result.Data, _ = json.Marshal(data) // it holds only plain values
	}
	r := report.New(target, []step.Result{result}, nil, result.Duration)
	if o.JSON {
		_, _ = o.Stdout.Write(r.JSON()) // the exit status tells the rest
		report.Annotate(o.Stderr, o.Dir, r.Findings())
		return r.ExitStatus
	}
	terminal := report.NewTerminal(o.Stdout, false)
	defer terminal.Close()
	terminal.Finished(result)
	defer terminal.Verdict(r)
	return finish(o, err)
}

// ReleaseTrace prints a crash report, from a file or else standard input, with
// its positions in the TypeScript of the release in dir.
func ReleaseTrace(dir, file string) Target {
	return func(ctx context.Context, o Options) int {
		text, err := readCrash(ctx, o.Stdin, file)
		if err != nil {
			return finish(o, err)
		}
		trace, err := release.MapTrace(dir, text)
		if err != nil {
			return finish(o, err)
		}
		if o.JSON {
			return finish(o, json.NewEncoder(o.Stdout).Encode(trace))
		}
		// The working tree may have moved on, so the line is the release's own.
		at := trace.Frames[0]
		_, err = fmt.Fprintf(o.Stdout, "%s\n\n%s\n  %d | %s\n", strings.TrimRight(trace.Text, "\n"), at, at.Line, strings.TrimSpace(at.Source))
		return finish(o, err)
	}
}

func readCrash(ctx context.Context, in io.Reader, file string) ([]byte, error) {
	const limit = 16 << 20
	if file != "" && file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		in = opened
	}
	out := interruptible(ctx, io.LimitReader(in, limit+1))
	defer out.Close()
	text, err := io.ReadAll(out)
	if len(text) > limit {
		err = fmt.Errorf("the report is over the limit of %s; give only the part with the stack trace", fsx.Size(limit))
	}
	return text, err
}
