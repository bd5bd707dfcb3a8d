package bundler

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/caliber/caliber/bundler/internal/npm"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/caliber/caliber/internal/base/fsx"
)

// mainFields and conditions are those of Expo's Metro, for iOS and Android.
var (
	mainFields = []string{"react-native", "browser", "main"}
	conditions = []string{"react-native"}
)

// wantsStrict reports whether the tsconfig sets strict or alwaysStrict.
func (b *build) wantsStrict() bool {
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: b.Root, TsconfigRaw: b.tsconfigWith(nil), Stdin: &api.StdinOptions{Contents: "run()", Loader: api.LoaderTS},
	})
	return len(result.OutputFiles) > 0 && bytes.Contains(result.OutputFiles[0].Contents, []byte("use strict"))
}

// tsconfigWith returns one tsconfig for every module. Metro takes aliases only from the
// app's. A project that has none gets the nearest to its entry.
func (b *build) tsconfigWith(options map[string]any) string {
	config := map[string]any{"compilerOptions": options}
	for _, dir := range slices.Insert(slices.Collect(ancestors(fsx.Abs(b.Root, b.Entry))), 0, b.Root) {
		if file := tsconfigIn(dir); file != "" {
			config["extends"] = file
			break
		}
	}
	text, _ := json.Marshal(config)
	return string(text)
}

// EmptyModule is the namespace, in the metafile, of what a package replaces with nothing.
const EmptyModule = "empty"

// likeMetro is for the imports that no option makes esbuild resolve as Metro does.
// It is slow, so a build goes without it until one of them is met.
func (b *build) likeMetro() api.Plugin {
	return api.Plugin{Name: "metro", Setup: func(plugin api.PluginBuild) {
		if !b.redirects {
			return
		}
		options := b.esbuildOptions()
		asMetro := resolverWith(plugin, options)
		// An app's Metro config may supply what its defaults lack, and a core need not have an app.
		options.TsconfigRaw, options.MainFields = "", []string{"module"}
		leniently := resolverWith(plugin, options)

		plugin.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Importer == "" {
				return api.OnResolveResult{}, nil
			}
			usual := asMetro(args.Path, args)
			file, isEmpty := b.redirect(args, usual, asMetro)
			if isEmpty {
				return api.OnResolveResult{Path: args.Path, Namespace: EmptyModule}, nil
			} else if file == "" {
				file = leniently(args.Path, args)
			}
			if file == usual {
				file = "" // esbuild knows more of a file that it finds by itself
			}
			return api.OnResolveResult{Path: file}, nil
		})
		plugin.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: EmptyModule}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: new("module.exports = {};")}, nil
		})
	}}
}

// A resolver returns the file that a specifier means in place of an import, or "".
type resolver func(specifier string, at api.OnResolveArgs) string

// resolverWith returns esbuild's own resolver, for as long as a build lasts.
func resolverWith(outer api.PluginBuild, options api.BuildOptions) resolver {
	var inner api.PluginBuild
	options.Plugins = []api.Plugin{{Name: "resolver", Setup: func(plugin api.PluginBuild) { inner = plugin }}}
	context, err := api.Context(options)
	if err != nil {
		return func(string, api.OnResolveArgs) string { return "" } // the build has these options, and says why
	}
	outer.OnDispose(context.Dispose)
	return func(specifier string, at api.OnResolveArgs) string {
		if found := inner.Resolve(specifier, api.ResolveOptions{ResolveDir: at.ResolveDir, Kind: at.Kind}); found.Namespace == "file" {
			return found.Path
		}
		return ""
	}
}

// redirect returns the file that Metro takes where esbuild takes the usual one.
func (b *build) redirect(at api.OnResolveArgs, usual string, resolve resolver) (file string, isEmpty bool) {
	home, own := b.nearestManifest(at.Importer)
	replacement := own.ReplacementOf(at.Path)
	if npm.IsPath(at.Path) {
		replacement = own.ReplacementOf("./" + fsx.Rel(home, fsx.Abs(at.ResolveDir, at.Path)))
	}
	isExact := strings.HasSuffix(at.Path, filepath.Base(usual))
	if replacement == nil && usual != "" {
		var target *npm.Manifest
		if home, target = b.nearestManifest(usual); !npm.IsPath(at.Path) && target.Exports != nil {
			return usual, false
		}
		replacement = target.ReplacementOf("./" + fsx.Rel(home, usual))
		isExact = isExact || !npm.IsPath(at.Path) && slices.ContainsFunc(target.Mains(), func(main string) bool { return filepath.Join(home, main) == usual })
	}
	switch replacement := replacement.(type) {
	case bool:
		return usual, !replacement
	case string:
		at.ResolveDir = home
		return cmp.Or(resolve(replacement, at), resolve("./"+replacement, at)), false
	}
	if isExact {
		return usual, false
	}
	return cmp.Or(b.variantOf(usual), usual), false
}

// variantOf returns the file that Metro prefers to one of a package's, or "". In a
// package esbuild tries TypeScript last, and knows nothing of .native.
func (b *build) variantOf(file string) string {
	if !fsx.InNodeModules(fsx.Rel(b.Root, file)) {
		return "" // platform-sibling is the rule for the project's own
	}
	stem := strings.TrimSuffix(file, filepath.Ext(file))
	for _, extension := range Extensions {
		for _, variant := range []string{stem + ".native" + extension, stem + extension} {
			if variant == file {
				return ""
			} else if info, err := os.Stat(variant); err == nil && !info.IsDir() {
				return variant
			}
		}
	}
	return ""
}
