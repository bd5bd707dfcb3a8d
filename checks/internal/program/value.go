package program

import (
	"math"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// Type is a result of typeof, or "null". It is "" if it is not known.
type Type string

// The types.
const (
	Undefined Type = "undefined"
	Null      Type = "null"
	Boolean   Type = "boolean"
	Number    Type = "number"
	BigInt    Type = "bigint"
	String    Type = "string"
	function  Type = "function"
	object    Type = "object"
)

// Value is what is certain about an expression's value on a watch. The zero
// Value claims nothing.
type Value struct {
	Type   Type
	Exact  bool // Number or Text is the value
	Whole  bool // if it is a finite number, it is an integer
	Number float64
	Text   string

	truth truth
}

type truth int8

const (
	no truth = iota - 1
	maybe
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func boolean(t truth) Value { return Value{Type: Boolean, Whole: true, truth: t} }

func number(n float64) Value {
	return Value{Type: Number, Exact: true, Whole: n == math.Trunc(n), Number: n, truth: truthOf(n != 0 && !math.IsNaN(n))}
}

func text(s string) Value { return Value{Type: String, Exact: true, Text: s, truth: truthOf(s != "")} }

func (v Value) isNullish() truth {
	switch {
	case v.Type != "":
		return truthOf(v.Type == Undefined || v.Type == Null)
	case v.truth == yes:
		return no
	}
	return maybe
}

// either returns what holds for both a and b.
func either(a, b Value) (v Value) {
	if a.Type == b.Type {
		v.Type = a.Type
	}
	if a.truth == b.truth {
		v.truth = a.truth
	}
	v.Whole = a.Whole && b.Whole
	return v
}

func equal(a, b Value, strictly bool) truth {
	switch {
	case a.isNullish() == yes && b.isNullish() == yes:
		return truthOf(!strictly || a.Type == b.Type)
	case a.isNullish()*b.isNullish() == no:
		return no
	case a.Type == "" || b.Type == "" || a.Type != b.Type && !strictly:
		return maybe
	case a.Type != b.Type:
		return no
	case a.Type == Boolean:
		return a.truth * b.truth
	case a.Exact && b.Exact:
		return truthOf(a.Number == b.Number && a.Text == b.Text)
	}
	return maybe
}

func literal(e *js.LiteralExpr) Value {
	source := string(e.Data)
	switch {
	case e.TokenType == js.TrueToken, e.TokenType == js.FalseToken:
		return boolean(truthOf(e.TokenType == js.TrueToken))
	case e.TokenType == js.NullToken:
		return Value{Type: Null, truth: no}
	case e.TokenType == js.StringToken:
		if s, ok := unescape(source[1 : len(source)-1]); ok {
			return text(s)
		}
		return Value{Type: String}
	case js.IsNumeric(e.TokenType) && strings.HasSuffix(source, "n"):
		return Value{Type: BigInt}
	case js.IsNumeric(e.TokenType):
		if n, err := strconv.ParseFloat(source, 64); err == nil {
			return number(n)
		} else if n, err := strconv.ParseUint(source, 0, 64); err == nil {
			return number(float64(n))
		}
	}
	return Value{}
}
