package player

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/replay/scenario"
)

// Call is a call with its outcome, or an effect, for people to review.
type Call struct {
	Frame  int64           `json:"frame"` // the one that it came before, or was part of
	Call   string          `json:"call,omitempty"`
	Effect string          `json:"effect,omitempty"`
	Args   json.RawMessage `json:"args"`
	Result json.RawMessage `json:"result,omitempty"`
	Threw  bool            `json:"threw,omitempty"`
}

// These are part of the golden format. The hash covers what they leave out.
const (
	maxCalls     = 500
	maxValueSize = 2048
)

// addCall adds an event of the trace to a list of calls. A call's effects come between
// it and its outcome.
func addCall(calls []Call, frame int64, event Event) []Call {
	name, value, _ := strings.Cut(event.Text, " ")
	if len(value) > maxValueSize {
		value = fmt.Sprintf(`"%d bytes, with the SHA-256 %.16s"`, len(value), fsx.Digest([]byte(value)))
	}
	switch isFull := len(calls) == maxCalls; {
	case event.Kind == "call" && !isFull:
		return append(calls, Call{Frame: frame, Call: name, Args: json.RawMessage(value)})
	case event.Kind == "effect" && !isFull:
		return append(calls, Call{Frame: frame, Effect: name, Args: json.RawMessage(value)})
	case event.Kind == "result" || event.Kind == "threw":
		for i, call := range slices.Backward(calls) {
			if call.Call == "" {
				continue
			}
			if call.Result == nil && !call.Threw {
				if calls[i].Threw = event.Kind == "threw"; !calls[i].Threw {
					calls[i].Result = json.RawMessage(value)
				}
			}
			break
		}
	}
	return calls
}

// CallChange is a call or an effect that went otherwise.
type CallChange struct {
	Frame   int64
	Details []string
}

// CompareCalls returns how two lists differ, up to where they fall out of step.
func CompareCalls(expected, actual []Call) (changes []CallChange) {
	for i := range max(len(expected), len(actual)) {
		var a, b Call
		if i < len(expected) {
			a = expected[i]
		}
		if i < len(actual) {
			b = actual[i]
		}
		change := CallChange{Frame: min(cmp.Or(a.Frame, b.Frame), cmp.Or(b.Frame, a.Frame))}
		switch {
		case a.name() != b.name() || a.Frame != b.Frame:
			change.Details = []string{fmt.Sprintf("next call or effect: %s ≠ %s", a, b)}
			return append(changes, change)
		case a.Threw != b.Threw:
			change.Details = []string{fmt.Sprintf("%s threw: %t ≠ %t", a.name(), a.Threw, b.Threw)}
		default:
			change.Details = slices.Concat(
				CompareText("arguments of "+a.name(), compact(a.Args), compact(b.Args)),
				CompareText("result of "+a.name(), compact(a.Result), compact(b.Result)))
		}
		if change.Details != nil {
			changes = append(changes, change)
		}
	}
	return changes
}

// SameInputs reports whether two lists have the same calls, with the same arguments, as
// far as both go. Only an edit to the scenario changes those.
func SameInputs(expected, actual []Call) bool {
	inputs := func(list []Call) (texts []string) {
		for _, c := range list {
			if c.Call != "" {
				texts = append(texts, fmt.Sprint(c.Frame, c.Call, compact(c.Args)))
			}
		}
		return texts
	}
	a, b := inputs(expected), inputs(actual)
	if len(expected) == maxCalls || len(actual) == maxCalls {
		a, b = a[:min(len(a), len(b))], b[:min(len(a), len(b))]
	}
	return slices.Equal(a, b)
}

func (c Call) name() string { return c.Call + c.Effect + "()" }

func (c Call) String() string {
	if c.Args == nil {
		return "none"
	}
	return fmt.Sprintf("%s%s(%.80s) at frame %d", c.Call, c.Effect, strings.TrimSuffix(strings.TrimPrefix(compact(c.Args), "["), "]"), c.Frame)
}

// Calls returns the calls and effects since the last stop.
func (t *Trace) Calls() (calls []Call) {
	for _, event := range t.Events {
		calls = addCall(calls, t.Frame, event)
	}
	return calls
}

// lineOfCall returns the line of the call in which a trace ended, or 0.
func (t *Trace) lineOfCall(script scenario.Script) int {
	for _, event := range slices.Backward(t.Events) {
		if event.Kind == "result" || event.Kind == "threw" {
			break
		} else if event.Kind == "call" && t.calls <= len(script.CallLines) {
			return script.CallLines[t.calls-1]
		}
	}
	return 0
}
