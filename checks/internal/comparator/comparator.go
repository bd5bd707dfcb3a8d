// Package comparator finds what is wrong with a function that is given to sort.
package comparator

import (
	"cmp"

	"github.com/tdewolff/parse/v2/js"

	"github.com/caliber/caliber/checks/internal/program"
)

// A Fault is a kind of inconsistent comparator.
type Fault string

// The faults.
const (
	Random  Fault = "a random comparator"
	boolean Fault = "a boolean comparator"
	oneSign Fault = "a comparator with only one sign"
	OneSide Fault = "a comparator that looks at only one item"
	NoTie   Fault = "a comparator that never returns zero"
)

// maxSteps ends a search through comparators that are defined by one another.
const maxSteps = 4

// FaultOf returns what is wrong with the comparator that e stands for, or "".
func FaultOf(p *program.Program, e js.IExpr) Fault { return faultOf(p, e, maxSteps) }

func faultOf(p *program.Program, e js.IExpr, steps int) (kind Fault) {
	e = p.Resolve(e)
	if params, body := program.Function(e); body != nil {
		return faultOfFunction(p, params, body)
	} else if p.Path(e) == "Math.random" {
		return Random
	} else if steps == 0 {
		return ""
	}
	follow := func(e js.IExpr) Fault { return faultOf(p, e, steps-1) }
	switch e := e.(type) {
	case *js.CondExpr:
		return cmp.Or(follow(e.X), follow(e.Y))
	case *js.BinaryExpr:
		if e.Op == js.OrToken || e.Op == js.NullishToken {
			return cmp.Or(follow(e.X), follow(e.Y))
		}
	case *js.CallExpr:
		if program.Object(e) != nil {
			break // a private member
		} else if string(p.Name(e.X)) == "bind" && len(e.Args.List) == 1 {
			return follow(program.Object(e.X))
		} else if factory := bodyOf(p, e.X); factory != nil && len(factory.List) > 0 {
			if last, ok := factory.List[len(factory.List)-1].(*js.ReturnStmt); ok {
				return follow(last.Value)
			}
		}
	}
	p.HoldsOnly(e, func(value js.IExpr) bool {
		kind = follow(value)
		return kind != ""
	})
	return kind
}

func faultOfFunction(p *program.Program, params *js.Params, body *js.BlockStmt) Fault {
	a := answers{params: params, seen: map[js.IExpr]bool{}}
	a.collect(p, body)
	varies := a.other || a.negative && a.positive
	switch {
	case a.coinToss || callsRandom(p, body, map[*js.BlockStmt]bool{}) || varies && itemsSeen(params, body) == 0:
		return Random
	case a.boolean && !a.negative:
		return boolean
	case a.negative != a.positive && !a.other:
		return oneSign
	case varies && itemsSeen(params, body) == 1:
		return OneSide
	case a.neverTies(body) && !comparesUniqueKeys(p, params, body):
		return NoTie
	}
	return ""
}

// bodyOf returns that of the one function that a call of e can run, or nil.
func bodyOf(p *program.Program, e js.IExpr) *js.BlockStmt {
	if e = p.Resolve(e); string(p.Name(e)) == "call" && p.Held(e) == nil {
		e = p.Resolve(program.Object(e))
	}
	if held := p.Held(e); len(held) == 1 {
		e = p.Resolve(held[0])
	}
	_, body := program.Function(e)
	return body
}
