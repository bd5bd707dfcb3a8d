package subset

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/caliber/caliber/movement/ir"
)

// expectLengths tells the verifier of lengths that a slice is meant to have.
// They are only hints, and change nothing that is emitted.
func expectLengths(slice *ir.Type, lengths ...int) {
	for _, n := range lengths {
		if n > 0 && n <= maxWords/int(slice.Elem.Words) && !slices.Contains(slice.Lengths, n) {
			slice.Lengths = append(slice.Lengths, n)
		}
	}
}

// noteComparison finds an exact or a least length. A greatest one is no hint:
// it may be far above what the function answers in good time.
func (f *function) noteComparison(e *ast.BinaryExpr) {
	switch e.Op {
	case token.EQL, token.NEQ:
		f.noteLength(e.X, e.Y)
		f.noteLength(e.Y, e.X)
	case token.LSS, token.GEQ:
		f.noteLength(e.X, e.Y)
	case token.GTR, token.LEQ:
		f.noteLength(e.Y, e.X)
	}
}

func (f *function) noteLength(length, n ast.Expr) {
	call, ok := ast.Unparen(length).(*ast.CallExpr)
	if !ok || len(call.Args) != 1 {
		return
	}
	if f.info.Types[call.Fun].IsType() {
		f.noteLength(call.Args[0], n)
	} else if name, ok := ast.Unparen(call.Args[0]).(*ast.Ident); ok && types.ExprString(call.Fun) == "len" {
		if v := f.variables[f.info.Uses[name]]; v != nil && v.typ.Kind == ir.Slice {
			expectLengths(v.typ, f.size(n))
		}
	}
}

// noteStride takes grid[y*W+x] for a square grid.
func (f *function) noteStride(slice *ir.Type, index ast.Expr) {
	const widest = 256
	for node := range ast.Preorder(index) {
		if e, ok := node.(*ast.BinaryExpr); ok && e.Op == token.MUL {
			if width := max(f.size(e.X), f.size(e.Y)); width <= widest {
				expectLengths(slice, width*width)
			}
		}
	}
}

// size returns the value of a constant that could be a length, or else 0.
func (f *function) size(e ast.Expr) int {
	if value := f.info.Types[e].Value; value != nil {
		if n, exact := constant.Int64Val(constant.ToInt(value)); exact && n > 0 && n <= maxWords {
			return int(n)
		}
	}
	return 0
}
