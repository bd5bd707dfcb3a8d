package program

import (
	"bytes"
	"unsafe"
)

// A cursor follows a walk through the text, since the parser records no
// positions. Literals and property names are slices of the text, which says
// where they are. Between two of those there are no quotes to mislead a search
// for a name or an operator.
type cursor struct {
	code []byte
	at   int
}

// pass moves beyond a token, and returns where it starts.
func (c *cursor) pass(token []byte) int {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(token))) - uintptr(unsafe.Pointer(unsafe.SliceData(c.code)))
	if start >= uintptr(len(c.code)) {
		return c.at // the parser made a copy
	}
	c.at = int(start) + len(token)
	return int(start)
}

// seek moves beyond the next occurrence of a name or an operator, and returns
// where it starts.
func (c *cursor) seek(token []byte) int {
	code, isName := c.code, inName(token[0])
	for i := c.at; i+len(token) < len(code); i++ {
		switch end := i + len(token); {
		case code[i] == '/' && code[i+1] == '/':
			i += max(bytes.IndexByte(code[i:], '\n'), 0)
		case code[i] == '/' && code[i+1] == '*':
			i += bytes.Index(code[i+2:], []byte("*/")) + 3
		case code[i] != token[0] || !bytes.Equal(code[i:end], token):
		case !isName || !inName(code[end]) && (i == 0 || !inName(code[i-1])):
			c.at = end
			return i
		}
	}
	return c.at
}

func inName(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || b == '_' || b == '$' || b >= 0x80
}
