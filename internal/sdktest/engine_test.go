package sdktest

import (
	"testing"

	"github.com/caliber/caliber/internal/host"
	"github.com/caliber/caliber/internal/replay"
	"github.com/caliber/caliber/internal/scenario"
	"github.com/caliber/caliber/internal/testenv"
	"github.com/caliber/caliber/internal/testenv/testengine"
	"github.com/caliber/caliber/internal/tool"
)

// limits are the defaults, with time enough for an emulator.
var limits = host.Limits{Width: 64, Height: 64, HeapBytes: 32 << 20, StackBytes: 256 << 10, CallLimitMs: 60_000}

func onNode(t testing.TB, code []byte) replay.Engine {
	t.Helper()
	engine, err := replay.Node(tool.Tool{Path: testenv.Tool(t, "node")}, t.TempDir(), code, limits)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

// onQuickJS compiles the bytecode on this machine, as a project does, whatever
// pxrun then loads it.
func onQuickJS(t testing.TB, pxrun tool.Tool, code []byte) replay.Engine {
	t.Helper()
	bytecode, err := replay.Compile(t.Context(), testengine.Runner(t), code)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := replay.QuickJS(pxrun, t.TempDir(), bytecode, limits)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

// play replays the text of a scenario.
func play(t testing.TB, engine replay.Engine, text string) replay.Result {
	t.Helper()
	s, err := scenario.Parse("test.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	session := engine.Open(t.Context())
	defer session.Close()
	result, err := session.Record(s.Script("test.toml"))
	if err != nil {
		t.Fatal(err)
	}
	return result
}
