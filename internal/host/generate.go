package host

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/caliber/caliber/templates"
)

// Files returns the C of the host that is the same for every project, by name.
func Files() map[string][]byte {
	files := map[string][]byte{
		"pxdate.h": fmt.Appendf(nil, "static const char px_date_script[] =\n        %s;\n", cString(string(templates.Read("host/pxdate.js")))),
	}
	names, _ := fs.Glob(templates.FS, "host/*.[ch]") // the pattern is valid
	for _, name := range names {
		files[path.Base(name)] = templates.Read(name)
	}
	return files
}

// CoreC returns pxcore.c, which holds a core's bytecode and limits.
func CoreC(bytecode []byte, limits Limits) []byte {
	c := []byte("#include \"pxhost.h\"\n\nstatic const uint8_t bytecode[] = {")
	for row := range slices.Chunk(bytecode, 28) {
		c = append(c, "\n    "...)
		for _, b := range row {
			c = append(strconv.AppendUint(c, uint64(b), 10), ',')
		}
	}
	return fmt.Appendf(c, `
};

const px_core *px_compiled_core(void) {
    static const px_core core = {
        .bytecode = bytecode,
        .bytecode_size = sizeof bytecode,
        .width = %d,
        .height = %d,
        .heap_limit = %d,
        .stack_limit = %d,
        .call_limit_ms = %d,
    };
    return &core;
}
`, limits.Width, limits.Height, limits.HeapBytes, limits.StackBytes, limits.CallLimitMs)
}

// Golden is a scenario for the apps' self-test.
type Golden struct {
	Name, Events string
	Hash         uint64
}

// GoldensC returns pxgoldens.c, which holds what the self-test replays.
func GoldensC(goldens []Golden, meanBudgetMs, p95BudgetMs float64) []byte {
	c := []byte("#include \"pxselftest.h\"\n\nstatic const px_golden list[] = {\n")
	for _, g := range goldens {
		c = fmt.Appendf(c, "    {\n        %s,\n        %s,\n        UINT64_C(0x%016x),\n    },\n",
			cString(g.Name), cString(g.Events), g.Hash)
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
`, cString(string(templates.Read("replay/world.js"))), meanBudgetMs, p95BudgetMs)
}

// cString returns text as an ASCII literal, with a line of C for each of its
// lines.
func cString(text string) string {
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
