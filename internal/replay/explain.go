package replay

import (
	"cmp"
	"errors"

	"github.com/caliber/caliber/checks"

	"github.com/caliber/caliber/bundler"
	"github.com/caliber/caliber/internal/base/diag"
	"github.com/caliber/caliber/internal/core"
	"github.com/caliber/caliber/internal/engine/host"
	"github.com/caliber/caliber/internal/replay/player"
)

// Explain gives an error thrown in the core its place in the user's source.
// Other errors pass through.
func Explain(bundle *bundler.Bundle, err error) error {
	thrown, ok := errors.AsType[host.Thrown](err)
	if !ok {
		return err
	}
	d := withFailure(core.Locate(bundle, thrown), err)
	if failure, ok := errors.AsType[*player.Failure](err); ok && failure.Engine == player.QuickJSName && player.IsCrash(thrown) {
		d.Notes = append(d.Notes, likely(checks.QuickJSSuspects(bundle, true))...)
	}
	return d
}

// likely words causes as notes.
func likely(causes []string) (notes []string) {
	for i, cause := range causes {
		if i == 0 {
			notes = append(notes, "likely cause: "+cause)
		} else {
			notes = append(notes, "or: "+cause)
		}
	}
	return notes
}

// withFailure adds what is known of the replay in which an error was thrown.
func withFailure(d diag.Diagnostic, err error) diag.Diagnostic {
	if failure, ok := errors.AsType[*player.Failure](err); ok {
		if at := (diag.Position{File: failure.Script.File, Line: failure.Line}); d.File == "" {
			d.Position = at
		} else if at.Line > 0 {
			d.Notes = append(d.Notes, "in the call at "+at.String())
		}
		if d.Name = cmp.Or(string(failure.Fault), d.Name); failure.Fault == player.UnknownColour {
			d.Fix = "add the colour to the palette, or paint with one that is in it"
		} else if player.IsCrash(failure.Thrown) {
			d.Name, d.Fix = "crash", "no script should be able to crash an engine, so this is a fault of "+failure.Engine+"; write the code that leads to it in another way"
		} else if failure.LacksBuiltin() {
			d.Fix = "if this is the standard built-in, this Node is too old for it: use a later one"
		} else if failure.CallThrew() {
			d.Fix = "if the call is meant to throw, add throws = true to its [[input]]"
		}
		d.Notes = append(d.Notes, "on "+failure.Engine+", "+failure.Where())
		for _, line := range failure.Logs {
			d.Notes = append(d.Notes, "logged before: "+line)
		}
	}
	return d
}

// ExplainStart is Explain for a start from a save.
func ExplainStart(bundle *bundler.Bundle, failure *player.Failure) diag.Diagnostic {
	d := diag.From(Explain(bundle, failure))[0]
	d.Name, d.Fix = "save", "make createCore read all that save() writes; JSON makes {} of a Set or a Map, and null of NaN"
	if !failure.Script.IsOwnSave {
		d.Fix = "migrate the save in createCore, or delete " + failure.Script.File + " if no user has a save like it"
	}
	return d
}
