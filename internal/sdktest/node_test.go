package sdktest

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/caliber/caliber/internal/testenv"
)

func sdkDir() string { return filepath.Join(testenv.Root(), "templates", "sdk") }

// bundle builds a file in testdata for Node. An import of watch/sdk, which a
// project gets by generation, is served from the templates.
func bundle(t testing.TB, name string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "bundle.js")
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{filepath.Join("testdata", name)},
		Outfile:     out,
		Bundle:      true,
		Write:       true,
		Platform:    api.PlatformNode,
		Target:      api.ES2020,
		Plugins: []api.Plugin{{Name: "sdk", Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: `watch/sdk`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				_, module, _ := strings.Cut(args.Path, "watch/sdk")
				if module == "" {
					module = "index"
				}
				return api.OnResolveResult{Path: filepath.Join(sdkDir(), module+".ts")}, nil
			})
		}}},
	})
	if len(result.Errors) > 0 {
		t.Fatal(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}))
	}
	return out
}

// node bundles and runs a file in testdata, and returns its standard output.
func node(t testing.TB, name string, stdin []byte) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "node"), bundle(t, name))
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", name, err, out, &stderr)
	}
	return out
}
