package program

import (
	"bytes"
	"errors"
	"runtime"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/sync/errgroup"
)

// SyntaxError is a bundle that could not be parsed.
type SyntaxError struct {
	Line, Column int
	Message      string
}

func (e SyntaxError) Error() string { return e.Message }

func init() {
	// Generated code can chain more than the parser's 1,000 else-ifs.
	js.NestedStmtLimit, js.NestedExprLimit = 20_000, 20_000
}

// parseText parses code[start:end]. The parser borrows code[end] for a NUL, so
// its tokens are slices of code and not of a copy.
func parseText(code []byte, start, end int) (*js.BlockStmt, error) {
	input := parse.NewInputBytes(code[start : end : end+1])
	defer input.Restore()
	tree, err := js.Parse(input, js.Options{Inline: true})
	if failure, ok := errors.AsType[*parse.Error](err); ok {
		return nil, SyntaxError{failure.Line, failure.Column, failure.Message}
	} else if err != nil {
		return nil, err
	}
	return &tree.BlockStmt, nil
}

// pieceSize is the least that is worth parsing apart.
const pieceSize = 16 << 10

// parseBundle returns the statements of a bundle. A large one is cut between
// modules and parsed on all cores, as esbuild built it.
func parseBundle(code []byte) (*js.BlockStmt, error) {
	const opening, heading, closing = "var CaliberCore = (() => {\n", "\n\n  // ", "\n})();\n"
	first, last := bytes.Index(code, []byte(opening)), bytes.LastIndex(code, []byte(closing))
	if first < 0 || last-first < 2*pieceSize {
		return parseText(code, 0, len(code)-1)
	}

	cuts := []int{first + len(opening) - 1}
	for from := first + pieceSize; from < last; from = cuts[len(cuts)-1] + pieceSize {
		next := bytes.Index(code[from:last], []byte(heading))
		if next < 0 {
			break
		}
		cuts = append(cuts, from+next)
	}
	cuts = append(cuts, last)

	pieces := make([]*js.BlockStmt, len(cuts)-1)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range pieces {
		group.Go(func() (err error) {
			pieces[i], err = parseText(code, cuts[i]+1, cuts[i+1])
			return err
		})
	}
	if group.Wait() != nil {
		// Either a cut fell inside a template, or the error needs its true line.
		return parseText(code, 0, len(code)-1)
	}
	return join(pieces), nil
}

// join makes one scope of several, by leading each use of a name to its declaration.
func join(pieces []*js.BlockStmt) *js.BlockStmt {
	var whole js.BlockStmt
	declared := map[string]*js.Var{}
	for _, piece := range pieces {
		whole.List = append(whole.List, piece.List...)
		for _, v := range piece.Declared {
			if v.Link = declared[string(v.Data)]; v.Link == nil {
				declared[string(v.Data)] = v
				whole.Declared = append(whole.Declared, v)
			}
		}
	}
	for _, piece := range pieces {
		for _, v := range piece.Undeclared {
			if v = root(v); v.Decl == js.NoDecl {
				v.Link = declared[string(v.Data)]
			}
		}
	}
	return &whole
}
