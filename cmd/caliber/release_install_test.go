package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/go/packages"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/dev/testenv"
)

const module = "github.com/caliber/caliber"

func init() { scriptCommands["publish"] = publishCommand }

// publish DIR commits the checkout as it stands to a new repository, and lets
// the journey's go command build with the machine's caches and no network.
func publishCommand(ts *testscript.TestScript, _ bool, args []string) {
	output := func(name string, args ...string) string {
		cmd := exec.Command(name, args...)
		cmd.Dir = testenv.Root()
		out, err := cmd.Output()
		ts.Check(err)
		return strings.TrimRight(string(out), "\n\x00")
	}
	repository := ts.MkAbs(args[0])
	for name := range strings.SplitSeq(output("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if data, err := os.ReadFile(filepath.Join(testenv.Root(), name)); !errors.Is(err, fs.ErrNotExist) {
			ts.Check(errors.Join(err, fsx.WriteFile(filepath.Join(repository, name), data)))
		}
	}
	// Journeys that published in the same second would otherwise make the same commit,
	// and the first to end would take it out of the module cache under the other.
	message := "snapshot in " + repository
	for _, command := range [][]string{{"init", "-q", "-b", "main"}, {"add", "--force", "."}, {"commit", "-qm", message}} {
		ts.Check(ts.Exec("git", append([]string{"-C", repository}, command...)...))
	}
	commit := output("git", "-C", repository, "rev-parse", "--short=12", "HEAD")

	output("go", "mod", "download")
	modules := output("go", "env", "GOMODCACHE")
	for name, value := range map[string]string{
		"COMMIT": commit, "PLATFORM": runtime.GOOS + "-" + runtime.GOARCH,
		"GOCACHE": output("go", "env", "GOCACHE"), "GOMODCACHE": modules, "GOPATH": ts.MkAbs("gopath"),
		"GOPROXY": "off", "GOSUMDB": "off", "GOTOOLCHAIN": "local", "GOFLAGS": "-modcacherw", "GIT_ALLOW_PROTOCOL": "file",
		"MAGEFILE_CACHE": ts.MkAbs("mage-cache"),
	} {
		ts.Setenv(name, value)
	}
	// A module cache of its own would mean compiling every dependency again. So
	// the snapshot is taken out of the shared one afterwards.
	ts.Defer(func() {
		for _, glob := range []string{module + "@*" + commit, "cache/download/" + module + "/@v/*" + commit + ".*"} {
			names, _ := filepath.Glob(filepath.Join(modules, glob))
			for _, name := range names {
				ts.Check(os.RemoveAll(name))
			}
		}
	})
}

// Type-checking finds what would not compile, in a tenth of the time of a
// cross-build with a cold cache.
func TestOtherSystemsTypeCheck(t *testing.T) {
	testenv.Slow(t)
	for _, goos := range []string{"windows", "darwin"} {
		loaded, err := packages.Load(&packages.Config{
			Mode: packages.LoadAllSyntax, Env: append(os.Environ(), "GOOS="+goos, "GOARCH=arm64", "CGO_ENABLED=0"),
			ParseFile: func(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
				file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
				for _, declaration := range file.Decls {
					if function, ok := declaration.(*ast.FuncDecl); ok && !strings.HasPrefix(name, testenv.Root()) {
						function.Body = nil // only our own are in question
					}
				}
				return file, err
			},
		}, module, module+"/cmd/caliber")
		if err != nil || len(loaded) != 2 {
			t.Fatal(loaded, err)
		}
		for pkg := range packages.Postorder(loaded) {
			if strings.HasPrefix(pkg.PkgPath, module) && len(pkg.Errors) > 0 {
				t.Errorf("on %s: %v", goos, pkg.Errors)
			}
		}
	}
}
