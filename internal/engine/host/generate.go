package host

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/caliber/caliber/internal/base/script"
	"github.com/caliber/caliber/templates"
)

// Files returns the C of the host that is the same for every project, by name.
func Files() map[string][]byte {
	files := map[string][]byte{}
	// A script that the host runs reaches C as a string in a header.
	scripts, _ := fs.Glob(templates.FS, "host/px*.[jt]s") // the patterns are valid
	for _, file := range scripts {
		name, text := strings.TrimSuffix(strings.TrimPrefix(file, "host/px"), path.Ext(file)), templates.Read(file)
		if path.Ext(file) == ".ts" {
			text = script.Bundle(file)
		}
		files["px"+name+".h"] = fmt.Appendf(nil, scriptHeader, name, CString(string(text)))
	}
	names, _ := fs.Glob(templates.FS, "host/*.[ch]")
	for _, name := range names {
		files[path.Base(name)] = templates.Read(name)
	}
	return files
}

const scriptHeader = `#include "pxengine.h"

static px_script px_%[1]s_script = {
    .name = "px%[1]s.js",
    .text =
        %[2]s,
};
`

// ByteList returns the inside of an array literal, in C and most other languages.
func ByteList(data []byte) string {
	list := make([]byte, 0, 4*len(data))
	for row := range slices.Chunk(data, 32) {
		for _, b := range row {
			list = append(strconv.AppendUint(list, uint64(b), 10), ',')
		}
		list = append(list, '\n')
	}
	return strings.TrimSuffix(string(list), ",\n")
}

// Golden is a scenario for the apps' self-test. One with no events has not been
// recorded, and fails there.
type Golden struct {
	Name, Events string
	Hash         uint64
}

// GoldensC returns pxgoldens.c, which holds what the self-test replays.
func GoldensC(goldens []Golden, meanBudgetMs, p95BudgetMs float64) []byte {
	c := []byte("#include \"pxselftest.h\"\n\nstatic const px_golden list[] = {\n")
	for _, g := range goldens {
		events := "NULL"
		if g.Events != "" {
			events = CString("calibrate 0\n" + g.Events)
		}
		c = fmt.Appendf(c, "    {\n        %s,\n        %s,\n        UINT64_C(0x%016x),\n    },\n",
			CString(g.Name), events, g.Hash)
	}
	return fmt.Appendf(c, `    {NULL, NULL, 0},
};

const px_goldens px_recorded_goldens = {
    .world =
        %s,
    .mean_budget_ms = %g,
    .p95_budget_ms = %g,
    .list = list,
};
`, CString(string(templates.Read("replay/world.js"))), meanBudgetMs, p95BudgetMs)
}

// CString returns text as an ASCII literal, with a line of C for each of its
// lines.
func CString(text string) string {
	var c strings.Builder
	c.WriteByte('"')
	for i, b := range []byte(text) {
		switch {
		case b == '\n' && i < len(text)-1:
			c.WriteString("\\n\"\n        \"")
		case b == '\n':
			c.WriteString(`\n`)
		case b == '"' || b == '\\' || b == '?': // ?? would start a trigraph
			c.Write([]byte{'\\', b})
		case b < ' ' || b > '~':
			fmt.Fprintf(&c, `\%03o`, b) // a hex escape would swallow the digits after it
		default:
			c.WriteByte(b)
		}
	}
	return c.String() + `"`
}
