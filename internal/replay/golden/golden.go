// Package golden stores a scenario's recorded result, and judges a replay by
// it.
package golden

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/base/git"
	"github.com/caliber/caliber/internal/replay/player"
)

// Suffix replaces ".toml" in the name of a scenario.
const Suffix = ".golden.json"

// MaxSize is the largest golden that callers should read.
const MaxSize = 256 << 20

// format changes only with a migration: users' goldens must open in every later
// release. Format 1 held the save as one string.
const format = 2

// A file has the fields of a recording, with the save in a form that can be reviewed.
type file struct {
	Format      int                 `json:"format"`
	Frames      int64               `json:"frames"`
	Hash        string              `json:"hash"`
	Haptics     map[string]int64    `json:"haptics"`
	Save        json.RawMessage     `json:"save,omitempty"`
	SaveText    []string            `json:"saveText,omitempty"`
	Calls       []player.Call       `json:"calls,omitempty"`
	Checkpoints []player.Checkpoint `json:"checkpoints"`
}

// PathFor returns the golden of a scenario. It works on a glob too.
func PathFor(scenario string) string { return strings.TrimSuffix(scenario, ".toml") + Suffix }

// Encode returns the text of a golden.
func Encode(r player.Recording) ([]byte, error) { return encode(r, format) }

func encode(r player.Recording, format int) ([]byte, error) {
	f := file{Format: format, Frames: r.Frames, Hash: r.Hash, Haptics: r.Haptics, Calls: r.Calls, Checkpoints: r.Checkpoints}
	f.setSave(r.Save)
	return fsx.JSON(f, "  ")
}

// Decode reads the golden of the given name.
func Decode(name string, data []byte) (player.Recording, error) {
	text := fsx.Text(data)
	var f file
	problem := diag.Diagnostic{Name: "golden", Position: diag.Position{File: name}, Fix: "restore it from git, or run watch:golden"}
	err := json.Unmarshal(text, &f)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		problem.Position = diag.AtOffset(name, text, max(int(syntax.Offset)-1, 0))
	}
	save, saveErr := f.save()
	err = cmp.Or(err, saveErr)
	conflict := -1
	if err != nil { // text that holds a conflict is never valid JSON
		_, _, conflict = git.Sides(text)
	}
	switch {
	case conflict >= 0:
		problem.Position, problem.Message = diag.AtOffset(name, text, conflict), "a merge left a conflict in this golden"
		problem.Fix = "settle the conflicts in your own files, run watch:golden, and then watch:all"
	case f.Format > format:
		problem.Severity, problem.Fix = diag.Fatal, "upgrade Caliber"
		problem.Message = fmt.Sprintf("this golden has format %d, and this Caliber reads up to %d", f.Format, format)
	case err != nil:
		problem.Message = "this is not a golden: " + err.Error()
	case f.Format < 1:
		problem.Message = "this is not a golden: it has no format"
	case !isHash(f.Hash):
		problem.Message = "this is not a golden: it has no valid hash"
	default:
		return player.Recording{Frames: f.Frames, Hash: f.Hash, Haptics: f.Haptics, Save: save, Calls: f.Calls, Checkpoints: f.Checkpoints}, nil
	}
	return player.Recording{}, problem
}

func isHash(text string) bool {
	_, err := strconv.ParseUint(text, 16, 64)
	return err == nil
}

// Matches reports whether data is, byte for byte, the golden of a recording, in any
// format. A BOM and CRs aside.
func Matches(data []byte, r player.Recording) bool {
	data = fsx.Text(data)
	if bytes.HasPrefix(data, []byte("{\n  \"format\": 1,")) {
		old, err := Decode("", data)
		text, _ := encode(old, 1) // what was decoded encodes
		if err != nil || !bytes.Equal(data, text) {
			return false
		}
		data, _ = Encode(cutLike(old, r))
	}
	text, err := Encode(r)
	return err == nil && bytes.Equal(data, text)
}

func cutLike(golden, actual player.Recording) player.Recording {
	golden.Checkpoints = slices.Clone(golden.Checkpoints)
	for i := range min(len(golden.Checkpoints), len(actual.Checkpoints)) {
		golden.Checkpoints[i].Layers = slices.Clone(golden.Checkpoints[i].Layers)
		golden.Checkpoints[i].CutLike(actual.Checkpoints[i])
	}
	return golden
}

// Compare returns the first checkpoint at which a recording leaves a golden,
// with what differs there and in the final save. Its Frame is past the last if
// all checkpoints agree. It returns nil if the two hold the same.
func Compare(golden, actual player.Recording) *player.Difference {
	golden = cutLike(golden, actual)
	d := &player.Difference{Frame: actual.Frames + 1}
	if golden.Frames != actual.Frames {
		d.Details = []string{fmt.Sprintf("number of frames: %d ≠ %d", golden.Frames, actual.Frames)}
		return d
	}
	for i := range min(len(golden.Checkpoints), len(actual.Checkpoints)) {
		a, b := golden.Checkpoints[i], actual.Checkpoints[i]
		if d.Details = player.CompareFrames(a, b); len(d.Details) > 0 {
			d.Frame, d.Expected, d.Actual = b.Frame, a, b
			break
		} else if a.Hash != b.Hash {
			d.Frame = b.Frame
			break
		}
	}
	if calls := player.CompareCalls(golden.Calls, actual.Calls); calls != nil && calls[0].Frame <= d.Frame {
		d.Frame, d.Details = calls[0].Frame, append(calls[0].Details, d.Details...)
	} else if d.Details == nil && d.Frame <= actual.Frames {
		d.Details = []string{"this frame is the same, but a frame, haptic or save since the checkpoint before it is not"}
	}
	d.Details = append(d.Details, CompareTotals(golden, actual)...)
	if len(d.Details) == 0 {
		d.Details = player.CompareText("hash", golden.Hash, actual.Hash)
	}
	if len(d.Details) == 0 {
		return nil
	}
	return d
}

// CompareTotals names what differs in the count of haptics, and in the final save.
func CompareTotals(golden, actual player.Recording) (details []string) {
	if !maps.Equal(golden.Haptics, actual.Haptics) {
		a, _ := json.Marshal(golden.Haptics)
		b, _ := json.Marshal(actual.Haptics)
		details = player.CompareText("count of haptics", string(a), string(b))
	}
	return append(details, player.CompareText("final save", golden.Save, actual.Save)...)
}
