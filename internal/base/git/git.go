// Package git reads what a repository holds of a file, and what a merge left in it.
package git

import (
	"bytes"
	"context"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/tool"
)

// Show returns a file, given by its absolute path, as a revision holds it. It returns
// nil if the revision or the file is not there.
func Show(ctx context.Context, file, revision string) ([]byte, error) {
	return ShowIn(ctx, filepath.Dir(file), filepath.Base(file), revision)
}

// ShowIn is Show for a path from dir, whose own folder need not exist any more.
func ShowIn(ctx context.Context, dir, path, revision string) ([]byte, error) {
	// With --batch, a file that is not there is an answer, and not an error.
	answer, err := ask(ctx, dir, revision+":./"+path+"\n", "cat-file", "--batch")
	_, content, _ := bytes.Cut(answer, []byte("\n"))
	if err != nil || len(content) == 0 {
		return nil, err
	}
	return content[:len(content)-1], nil
}

// Deleted returns the paths from dir of the files that HEAD has there, and the work tree
// lacks. Where git cannot say, as before the first commit, it returns none.
func Deleted(ctx context.Context, dir string) []string {
	answer, _ := ask(ctx, dir, "", "diff", "--name-only", "-z", "--no-renames", "--diff-filter=D", "--relative", "HEAD", "--")
	return strings.FieldsFunc(string(answer), func(r rune) bool { return r == 0 })
}

// Versions yields the contents that a file has had lately, each once: the two sides of
// a conflict, up to limit from the present branch, and as many from any other. Where git
// cannot say, it yields nothing.
func Versions(ctx context.Context, file string, limit int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if fsx.Repository(filepath.Dir(fsx.Real(file))) == "" {
			return
		}
		asked, seen := map[string]bool{}, map[string]bool{}
		offer := func(revisions ...string) (more bool) {
			for _, revision := range revisions {
				if asked[revision] {
					continue
				}
				asked[revision] = true
				content, _ := Show(ctx, file, revision)
				if digest := fsx.Digest(content); content != nil && !seen[digest] {
					if seen[digest] = true; !yield(content) {
						return false
					}
				}
			}
			return true
		}
		commits := func(from ...string) []string {
			args := slices.Concat([]string{"rev-list", "--full-history", "--max-count=" + strconv.Itoa(limit)}, from, []string{"--", filepath.Base(file)})
			list, _ := ask(ctx, filepath.Dir(file), "", args...)
			return strings.Fields(string(list))
		}
		_ = offer(":2", ":3") && offer(commits("HEAD")...) && offer(commits("--all", "--reflog")...)
	}
}

func ask(ctx context.Context, dir, input string, args ...string) ([]byte, error) {
	git, err := tool.Find("install git: Caliber asks it what was committed", "git", "--literal-pathspecs")
	if err != nil {
		return nil, err
	}
	cmd := git.Command(ctx, args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	return tool.Output(cmd)
}
