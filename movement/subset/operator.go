package subset

import (
	"go/ast"
	"go/constant"
	"go/token"

	"github.com/caliber/caliber/movement/ir"
)

// operate applies an operator with Go's meaning for every operand, using only
// the cases that [ir.Binary] allows.
func (f *function) operate(x ir.Expr, op token.Token, right ast.Expr) ir.Expr {
	if op == token.SHL || op == token.SHR {
		return f.shift(x, op, right)
	}
	y := f.scalar(right)
	switch op {
	case token.AND_NOT:
		return binary(x, token.AND, binary(y, token.XOR, like(y, -1)))
	case token.QUO, token.REM:
		return f.divide(x, op, y)
	}
	return binary(x, op, y)
}

func (f *function) divide(x ir.Expr, op token.Token, y ir.Expr) ir.Expr {
	if known, ok := y.(ir.Const); ok && known.Value != 0 && known.Value != -1 {
		return binary(x, op, y)
	}
	y = f.cheap(y)
	f.faultIf(binary(y, token.EQL, like(y, 0)), "integer divide by zero")
	if op == token.REM || !x.Kind().Signed() {
		return binary(x, op, y)
	}
	// The lowest number over -1 wraps in Go, but would trap in wasm.
	x = f.cheap(x)
	return ir.Select{Cond: binary(y, token.EQL, like(y, -1)), Then: binary(like(x, 0), token.SUB, x), Else: binary(x, op, y)}
}

// shift gives a count past the width its full effect, where wasm and
// JavaScript would use only its low bits.
func (f *function) shift(x ir.Expr, op token.Token, right ast.Expr) ir.Expr {
	width := int64(32 * x.Kind().Words())
	emptied := func() ir.Expr {
		if op == token.SHR && x.Kind().Signed() {
			return binary(x, op, like(x, width-1))
		}
		return like(x, 0)
	}
	if known := f.info.Types[right].Value; known != nil {
		if n, exact := constant.Int64Val(constant.ToInt(known)); exact && n < width {
			return binary(x, op, like(x, n))
		}
		return emptied()
	}
	n := f.scalar(right)
	if masked(n, width) {
		return binary(x, op, convert(x.Kind(), n))
	}
	x, n = f.cheap(x), f.cheap(n)
	if n.Kind().Signed() {
		f.faultIf(binary(n, token.LSS, like(n, 0)), "negative shift amount")
	}
	return ir.Select{Cond: binary(n, token.LSS, like(n, width)), Then: binary(x, op, convert(x.Kind(), n)), Else: emptied()}
}

// masked reports whether n is known to be below width, as in n&31.
func masked(n ir.Expr, width int64) bool {
	e, _ := n.(ir.Binary)
	mask, constant := e.Y.(ir.Const)
	return e.Op == token.AND && constant && mask.Value >= 0 && mask.Value < width
}

func binary(x ir.Expr, op token.Token, y ir.Expr) ir.Expr {
	// Inlining brings constants together that the type checker saw apart.
	a, constantX := x.(ir.Const)
	b, constantY := y.(ir.Const)
	if constantX && constantY && op == token.SUB {
		return like(x, a.Value-b.Value)
	}
	return ir.Binary{Op: op, X: x, Y: y}
}

func convert(k ir.Kind, x ir.Expr) ir.Expr {
	if known, ok := x.(ir.Const); ok {
		return ir.Const{Type: k, Value: k.Wrap(known.Value)}
	}
	if x.Kind() == k {
		return x
	}
	return ir.Convert{Type: k, X: x}
}

func unsigned(k ir.Kind) ir.Kind {
	if k.Wide() {
		return ir.Uint64
	}
	return ir.Uint32
}

func number(n int32) ir.Expr { return ir.Const{Type: ir.Int32, Value: int64(n)} }

// like returns n as a constant of x's kind.
func like(x ir.Expr, n int64) ir.Expr { return ir.Const{Type: x.Kind(), Value: x.Kind().Wrap(n)} }

func truth(b bool) ir.Const {
	if b {
		return ir.Const{Type: ir.Bool, Value: 1}
	}
	return ir.Const{Type: ir.Bool}
}

func zero(kinds []ir.Kind) []ir.Expr {
	value := make([]ir.Expr, len(kinds))
	for i, k := range kinds {
		value[i] = ir.Const{Type: k}
	}
	return value
}
