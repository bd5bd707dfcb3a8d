package bundler

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/caliber/caliber/bundler/internal/babel"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/caliber/caliber/internal/base/fsx"
)

const maxModuleSize = 32 << 20

// loader reads modules for esbuild. That way the cache knows exactly which
// bytes were bundled, and a BOM or CRLF changes no output.
func (b *build) loader() api.Plugin {
	return api.Plugin{Name: "load", Setup: func(plugin api.PluginBuild) {
		plugin.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, b.load)
	}}
}

// externals leaves in place a require that does not resolve, in the files that
// may have one.
func (b *build) externals() api.Plugin {
	return api.Plugin{Name: "externals", Setup: func(plugin api.PluginBuild) {
		if len(b.AllowRequire) == 0 {
			return
		}
		plugin.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			// The call below comes back here, with no importer.
			if args.Importer == "" || args.Kind != api.ResolveJSRequireCall || !fsx.MatchAny(b.AllowRequire, fsx.Rel(b.Root, args.Importer)) {
				return api.OnResolveResult{}, nil
			}
			resolved := plugin.Resolve(args.Path, api.ResolveOptions{ResolveDir: args.ResolveDir, Kind: args.Kind})
			return api.OnResolveResult{External: len(resolved.Errors) > 0}, nil
		})
	}}
}

func (b *build) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	path := fsx.Rel(b.Root, args.Path)
	record := func(text []byte) {
		digest := fsx.Digest(text)
		b.mu.Lock()
		defer b.mu.Unlock()
		b.loaded[path] = digest
	}
	if _, m := b.nearestManifest(args.Path); m.ReplacesModules() || b.variantOf(args.Path) != "" {
		b.metRedirect.Store(true)
	}
	if fsx.InNodeModules(path) && !b.allows(path) {
		// The guard will refuse it, so there is no need to crawl the package.
		record(nil)
		return api.OnLoadResult{Contents: new(""), Loader: api.LoaderEmpty}, nil
	}

	if inPnPArchive(path) {
		return api.OnLoadResult{Errors: []api.Message{{Text: path + " is inside one of Yarn's Plug'n'Play archives, which Caliber cannot read", Detail: remedy(pnpArchiveFix)}}}, nil
	}
	data, err := b.tracker.ReadFile(args.Path, maxModuleSize)
	text := fsx.Text(data)
	if args.With["type"] == "bytes" {
		text = data
	}
	record(text)
	// esbuild merges a module's own source map into ours.
	if _, link, found := bytes.Cut(text[bytes.LastIndexByte(bytes.TrimRight(text, "\n"), '\n')+1:], []byte("//# sourceMappingURL=")); found && !bytes.Contains(link, []byte(":")) {
		_, _ = b.tracker.ReadFile(filepath.Join(filepath.Dir(args.Path), string(bytes.TrimSpace(link))), maxModuleSize) // it may be missing
	}
	switch kind := args.With["type"]; {
	case err != nil:
		return api.OnLoadResult{}, err
	case kind == "bytes":
		return api.OnLoadResult{Contents: new(string(data)), Loader: api.LoaderBinary}, nil
	case kind == "text":
		return api.OnLoadResult{Contents: new(string(text)), Loader: api.LoaderText}, nil
	case !isCode(path):
		return api.OnLoadResult{Errors: []api.Message{{
			Text:   "the core imports " + path + ", which is not code, JSON or text",
			Detail: remedy(`keep it out of the core. A scene names a sprite by its file name without ".png"; for other data, add to the import: with { type: "bytes" }`),
		}}}, nil
	case !utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 && !fsx.InNodeModules(path):
		// esbuild would turn its strings into U+FFFD without a word.
		return api.OnLoadResult{}, errors.New(path + " is not UTF-8; save it as UTF-8")
	}
	loader := api.LoaderDefault
	if !b.verbatim {
		text, loader = babel.Prepare(path, text)
	}
	return api.OnLoadResult{Contents: new(string(text)), Loader: loader}, nil
}

// isCode reports whether esbuild has a loader for a file.
func isCode(file string) bool {
	extension := filepath.Ext(file)
	return slices.Contains(Extensions, extension) || slices.Contains([]string{"", ".mts", ".cts", ".txt", ".css"}, extension)
}
