package wasm

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/caliber/caliber/movement/ir"
)

const (
	opUnreachable = 0x00
	opBlock       = 0x02
	opLoop        = 0x03
	opIf          = 0x04
	opElse        = 0x05
	opEnd         = 0x0b
	opBr          = 0x0c
	opBrIf        = 0x0d
	opReturn      = 0x0f
	opCall        = 0x10
	opSelect      = 0x1b
	opLocalGet    = 0x20
	opLocalSet    = 0x21
	opLocalTee    = 0x22
	opI32Load     = 0x28
	opI64Load     = 0x29
	opI32Store    = 0x36
	opI64Store    = 0x37
	opI32Const    = 0x41
	opI64Const    = 0x42
	opI32Eqz      = 0x45
	opI32Eq       = 0x46
	opI64Eq       = 0x51
	opI32Add      = 0x6a
	opI64Add      = 0x7c
	opWrap        = 0xa7
	opExtendS     = 0xac
	opExtendU     = 0xad
	opPrefix      = 0xfc
	opMemoryFill  = 0x0b // after opPrefix
)

// The operators in the order of their opcodes, from eq and from add. One that
// stands twice has a signed opcode and then an unsigned one.
var (
	comparisons = []token.Token{token.EQL, token.NEQ, token.LSS, token.LSS, token.GTR, token.GTR, token.LEQ, token.LEQ, token.GEQ, token.GEQ}
	opposites   = []token.Token{token.NEQ, token.EQL, token.GEQ, token.GEQ, token.LEQ, token.LEQ, token.GTR, token.GTR, token.LSS, token.LSS}
	arithmetic  = []token.Token{token.ADD, token.SUB, token.MUL, token.QUO, token.QUO, token.REM, token.REM, token.AND, token.OR, token.XOR, token.SHL, token.SHR, token.SHR}
)

func opcode(op token.Token, k ir.Kind) byte {
	switch op {
	case token.LAND: // Expressions have no effects, so both sides may be evaluated.
		op = token.AND
	case token.LOR:
		op = token.OR
	}
	family, first := arithmetic, pick(k, opI32Add, opI64Add)
	if slices.Contains(comparisons, op) {
		family, first = comparisons, pick(k, opI32Eq, opI64Eq)
	}
	n := slices.Index(family, op)
	if !k.Signed() && slices.Contains(family[n+1:], op) {
		n++
	}
	return first + byte(n)
}

type printer struct {
	code    []byte
	funcs   map[*ir.Func]int
	locals  []int       // the wasm index of each local
	labels  []*ir.Block // the open constructs, with nil for those that no Break names
	lastSet struct {    // the latest local.set
		local    *ir.Local
		from, to int
	}
}

func body(f *ir.Func, funcs map[*ir.Func]int) []byte {
	p := &printer{funcs: funcs, locals: make([]int, len(f.Locals))}
	for i := range f.Params {
		p.locals[i] = i
	}
	// Locals are declared in runs of one type.
	var runs [][]byte
	next := f.Params
	for _, t := range []byte{typeI32, typeI64} {
		first := next
		for _, local := range f.Locals[f.Params:] {
			if valueType(local.Type) == t {
				p.locals[local.Index] = next
				next++
			}
		}
		if next > first {
			runs = append(runs, append(unsigned(nil, next-first), t))
		}
	}
	p.code = vector(runs)
	p.statements(f.Body)
	if len(f.Results) > 0 {
		if _, returns := f.Body[len(f.Body)-1].(ir.Return); !returns {
			p.op(opUnreachable) // Go has proved it so, but wasm's validator cannot.
		}
	}
	return append(p.code, opEnd)
}

func (p *printer) op(bytes ...byte) { p.code = append(p.code, bytes...) }

func (p *printer) indexed(op byte, n int) { p.code = unsigned(append(p.code, op), n) }

func (p *printer) open(op byte, label *ir.Block) {
	p.op(op, typeEmpty)
	p.labels = append(p.labels, label)
}

func (p *printer) close() {
	p.op(opEnd)
	p.labels = p.labels[:len(p.labels)-1]
}

func (p *printer) branch(op byte, from *ir.Block) {
	p.indexed(op, len(p.labels)-1-slices.Index(p.labels, from))
}

func (p *printer) set(local *ir.Local) {
	p.lastSet.local, p.lastSet.from = local, len(p.code)
	p.indexed(opLocalSet, p.locals[local.Index])
	p.lastSet.to = len(p.code)
}

func (p *printer) statements(list []ir.Stmt) {
	for _, s := range list {
		p.statement(s)
	}
}

func (p *printer) statement(s ir.Stmt) {
	switch s := s.(type) {
	case ir.Set:
		p.exprs(s.X)
		p.set(s.To)
	case ir.Store:
		p.access(pick(s.To.Type, opI32Store, opI64Store), s.To, s.X)
	case ir.Clear:
		p.exprs(constant(s.Address*4), constant(0), constant(s.Words*4))
		p.op(opPrefix, opMemoryFill, 0)
	case ir.Call:
		p.exprs(s.Args...)
		p.indexed(opCall, p.funcs[s.Func])
		for _, result := range slices.Backward(s.Results) {
			p.set(result)
		}
	case ir.If:
		p.conditional(s)
	case *ir.Block:
		if p.open(opBlock, s); s.Loop {
			p.open(opLoop, nil)
			p.statements(s.Body)
			p.op(opBr, 0)
			p.close()
		} else {
			p.statements(s.Body)
		}
		p.close()
	case ir.Break:
		p.branch(opBr, s.From)
	case ir.Return:
		p.exprs(s.Values...)
		p.op(opReturn)
	case ir.Trap:
		p.op(opUnreachable)
	default:
		panic(fmt.Sprintf("wasm: unknown statement %T", s))
	}
}

func (p *printer) conditional(s ir.If) {
	if len(s.Then) == 1 && len(s.Else) == 0 {
		if b, ok := s.Then[0].(ir.Break); ok {
			p.leaveIf(s.Cond, true, b.From)
			return
		}
	}
	if e, ok := s.Cond.(ir.Binary); ok && (e.Op == token.LAND || e.Op == token.LOR) && len(s.Else) == 0 {
		skip := &ir.Block{}
		p.open(opBlock, skip)
		p.leaveIf(e, false, skip)
		p.statements(s.Then)
		p.close()
		return
	}
	p.expr(s.Cond)
	p.open(opIf, nil)
	if p.statements(s.Then); len(s.Else) > 0 {
		p.op(opElse)
		p.statements(s.Else)
	}
	p.close()
}

// leaveIf breaks from a block if cond has the given value. && and || become
// chains of branches, which are much faster than computing the bools.
func (p *printer) leaveIf(cond ir.Expr, value bool, from *ir.Block) {
	e, isBinary := cond.(ir.Binary)
	switch not, isNot := cond.(ir.Not); {
	case isNot:
		p.leaveIf(not.X, !value, from)
	case e.Op == token.LOR && value || e.Op == token.LAND && !value:
		p.leaveIf(e.X, value, from)
		p.leaveIf(e.Y, value, from)
	case e.Op == token.LOR || e.Op == token.LAND:
		stay := &ir.Block{}
		p.open(opBlock, stay)
		p.leaveIf(e.X, !value, stay)
		p.leaveIf(e.Y, value, from)
		p.close()
	case value:
		p.expr(cond)
		p.branch(opBrIf, from)
	case isBinary:
		e.Op = opposites[slices.Index(comparisons, e.Op)]
		p.leaveIf(e, true, from)
	default:
		p.expr(ir.Not{X: cond})
		p.branch(opBrIf, from)
	}
}

func constant(n int32) ir.Const { return ir.Const{Type: ir.Int32, Value: int64(n)} }

// access is a load, or with a value, a store. Addresses count words, and wasm's count bytes.
func (p *printer) access(op byte, at ir.Load, value ...ir.Expr) {
	if known, ok := at.Base.(ir.Const); ok {
		p.exprs(constant(int32(known.Value) * 4))
	} else {
		p.exprs(ir.Binary{Op: token.SHL, X: at.Base, Y: constant(2)})
	}
	p.exprs(value...)
	const wordAligned = 2
	p.code = unsigned(append(p.code, op, wordAligned), int(at.Offset)*4)
}

func (p *printer) exprs(list ...ir.Expr) {
	for _, e := range list {
		p.expr(e)
	}
}

func (p *printer) expr(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Local:
		if p.lastSet.local == e && p.lastSet.to == len(p.code) {
			p.code[p.lastSet.from], p.lastSet.local = opLocalTee, nil
		} else {
			p.indexed(opLocalGet, p.locals[e.Index])
		}
	case ir.Const:
		if e.Type.Wide() {
			p.code = signed(append(p.code, opI64Const), e.Value)
		} else {
			p.code = signed(append(p.code, opI32Const), int64(int32(e.Value)))
		}
	case ir.Load:
		p.access(pick(e.Type, opI32Load, opI64Load), e)
	case ir.Binary:
		p.exprs(e.X, e.Y)
		p.op(opcode(e.Op, e.X.Kind()))
	case ir.Not:
		p.expr(e.X)
		p.op(opI32Eqz)
	case ir.Convert:
		p.expr(e.X)
		switch from := e.X.Kind(); {
		case from.Wide() == e.Type.Wide():
		case from.Wide():
			p.op(opWrap)
		case from.Signed():
			p.op(opExtendS)
		default:
			p.op(opExtendU)
		}
	case ir.Select:
		if trivial(e.Then) && trivial(e.Else) {
			p.exprs(e.Then, e.Else, e.Cond)
			p.op(opSelect)
			return
		}
		p.expr(e.Cond)
		p.op(opIf, valueType(e.Kind()))
		p.expr(e.Then)
		p.op(opElse)
		p.expr(e.Else)
		p.op(opEnd)
	default:
		panic(fmt.Sprintf("wasm: unknown expression %T", e))
	}
}

func trivial(e ir.Expr) bool {
	switch e.(type) {
	case *ir.Local, ir.Const:
		return true
	}
	return false
}
