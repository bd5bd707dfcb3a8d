package bundler

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/core/sourcemap"
)

// esbuild stands a stub in for require. It warns of a call and of a copy, but
// not of a member such as Metro's require.context, which the stub lacks.
var requireMember = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b__require(\??\.\w*|\[)`) })

// requireMembers refuses each use of a member of require.
func (b *build) requireMembers(bundle *Bundle) error {
	if !bytes.Contains(bundle.Code, []byte("var __require = ")) {
		return nil
	}
	sourceMap, err := sourcemap.Parse(bundle.Map)
	if err != nil {
		return err
	}
	var found []diag.Diagnostic
	number, module := 0, ""
	for line := range strings.Lines(string(bundle.Code)) {
		number++
		module = cmp.Or(bundle.ModuleHeadedBy(line), module)
		if !strings.Contains(line, "__require") || fsx.MatchAny(b.AllowRequire, module) {
			continue
		}
		for _, match := range requireMember().FindAllStringIndex(line, -1) {
			at, ok := sourceMap.Locate(number, diag.Position{Source: line}.Seek(match[0]).Column)
			// require.main === module only asks, and is false as it is on a phone.
			if !ok || line[match[0]:match[1]] == "__require.main" || at.Source != "" && !strings.HasPrefix(at.Source[at.Offset():], "require") {
				continue
			}
			d := diag.Diagnostic{Name: "bundle", Position: at, Message: "require has no members on a watch", Fix: staticImport}
			if fsx.InNodeModules(module) {
				d.Fix = allowRequireFix(module)
			}
			found = append(found, d)
		}
	}
	return diag.Join(found[:min(len(found), maxViolations)])
}
