package diag

import (
	"bytes"
	"fmt"
)

// Position is a place in a user's file. Only File is required.
type Position struct {
	File   string `json:"file,omitempty"`   // with slashes, relative to the project
	Line   int    `json:"line,omitempty"`   // from 1
	Column int    `json:"column,omitempty"` // from 1, in bytes
	Source string `json:"source,omitempty"` // the text of that line
}

// At returns a position in text, with its source line.
func At(file string, text []byte, line, column int) Position {
	at := Position{File: file, Line: line, Column: column}
	for source := range bytes.Lines(text) {
		if line--; line == 0 {
			at.Source = string(bytes.TrimRight(source, "\r\n"))
			break
		}
	}
	return at
}

// AtOffset is At for a byte offset.
func AtOffset(file string, text []byte, offset int) Position {
	before := text[:offset]
	return At(file, text, bytes.Count(before, []byte("\n"))+1, offset-bytes.LastIndexByte(before, '\n'))
}

func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}
