package program

import (
	"encoding/json"
	"math"
	"math/big"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/caliber/caliber/checks/internal/realm"
)

// Evaluate returns what is certain about the value of e on a watch.
func (p *Program) Evaluate(e js.IExpr) Value {
	v, known := p.values[e]
	if !known {
		p.values[e] = Value{} // a definition may lead back to itself
		v = p.evaluate(e)
		p.values[e] = v
	}
	return v
}

func (p *Program) evaluate(e js.IExpr) Value {
	if resolved := p.Resolve(e); resolved != e {
		return p.Evaluate(resolved)
	}
	if path := p.Path(e); path != "" {
		return p.global(path)
	}
	switch e := e.(type) {
	case *js.LiteralExpr:
		return literal(e)
	case *js.Var:
		if b := p.bindings[root(e)]; b.value != nil {
			return Value{Whole: p.Evaluate(b.value).Whole} // a counter
		}
	case *js.TemplateExpr:
		return p.template(e)
	case *js.ArrowFunc, *js.FuncDecl, *js.ClassDecl:
		return Value{Type: function, truth: yes}
	case *js.CondExpr:
		return either(p.Evaluate(e.X), p.Evaluate(e.Y))
	case *js.UnaryExpr:
		return unary(e.Op, p.Evaluate(e.X))
	case *js.BinaryExpr:
		if e.Op == js.InToken {
			return p.has(e.Y, p.Evaluate(e.X))
		}
		return binary(e.Op, p.Evaluate(e.X), p.Evaluate(e.Y))
	case *js.CallExpr:
		return p.result(e)
	}
	return Value{}
}

func (p *Program) global(path string) Value {
	switch realm.Lookup(path) {
	case realm.Function:
		return Value{Type: function, truth: yes}
	case realm.Object:
		return Value{Type: object, truth: yes}
	case realm.Unlisted:
		// As in globalThis.process?.env.
		if owner, _ := realm.Split(path); p.global(owner).Type == Undefined {
			return p.global(owner)
		}
	}
	if path == "undefined" || p.Lacks(path) {
		return Value{Type: Undefined, truth: no}
	}
	return Value{}
}

func (p *Program) has(owner js.IExpr, key Value) Value {
	if path := p.Path(owner); path != "" && key.Exact && key.Type == String {
		return boolean(-p.global(realm.Join(path, key.Text)).isNullish())
	}
	return boolean(maybe)
}

func (p *Program) template(e *js.TemplateExpr) Value {
	content := string(e.Tail[1 : len(e.Tail)-1])
	if e.Tag != nil {
		if p.Path(e.Tag) == "String.raw" && len(e.List) == 0 {
			return text(content)
		}
		return Value{}
	} else if s, ok := unescape(content); ok && len(e.List) == 0 {
		return text(s)
	}
	return Value{Type: String}
}

func (p *Program) result(call *js.CallExpr) Value {
	switch p.Path(call.X) {
	case "BigInt", "BigInt.asIntN", "BigInt.asUintN":
		return Value{Type: BigInt}
	case "Math.floor", "Math.ceil", "Math.round", "Math.trunc", "Math.sign", "Math.clz32", "Math.imul", "parseInt":
		return Value{Type: Number, Whole: true}
	case "Math.min", "Math.max", "Math.abs":
		v := Value{Type: Number, Whole: true}
		for _, argument := range call.Args.List {
			v.Whole = v.Whole && p.Evaluate(argument.Value).Whole
		}
		return v
	case "Object.hasOwn", "Reflect.has":
		// What is not there is no own member either, but what is there may be inherited.
		if list := call.Args.List; len(list) == 2 {
			return boolean(min(p.has(list[0].Value, p.Evaluate(list[1].Value)).truth, maybe))
		}
	case "Boolean":
		if len(call.Args.List) == 1 {
			return boolean(p.Evaluate(call.Args.List[0].Value).truth)
		}
	}
	var body []js.IStmt
	switch f := p.Resolve(call.X).(type) {
	case *js.ArrowFunc:
		if !f.Async {
			body = f.Body.List
		}
	case *js.FuncDecl:
		if !f.Async && !f.Generator {
			body = f.Body.List
		}
	}
	return p.returned(body)
}

// returned evaluates a function that only tests the host, or returns at once.
func (p *Program) returned(body []js.IStmt) Value {
	for _, s := range body {
		switch s := s.(type) {
		case *js.ReturnStmt:
			return p.Evaluate(s.Value)
		case *js.TryStmt:
			if s.Catch != nil && s.Finally == nil {
				return either(p.returned(s.Body.List), p.returned(s.Catch.List))
			}
		case *js.BlockStmt:
			return p.returned(s.List)
		case *js.IfStmt:
			switch t := p.Evaluate(s.Cond).truth; {
			case t == yes:
				return p.returned([]js.IStmt{s.Body})
			case t == no && s.Else != nil:
				return p.returned([]js.IStmt{s.Else})
			case t == no:
				continue
			}
		case *js.VarDecl:
			continue
		}
		break
	}
	return Value{}
}

func unary(op js.TokenType, x Value) Value {
	switch {
	case op == js.NotToken:
		return boolean(-x.truth)
	case op == js.VoidToken:
		return Value{Type: Undefined, truth: no}
	case op == js.TypeofToken && x.Type == Null:
		return text(string(object))
	case op == js.TypeofToken && x.Type != "":
		return text(string(x.Type))
	case op == js.NegToken:
		return binary(js.MulToken, number(-1), x)
	case op == js.BitNotToken:
		return binary(js.BitXorToken, number(-1), x)
	}
	return Value{}
}

// maxText stops constants that double one another from filling memory.
const maxText = 64 << 10

func binary(op js.TokenType, x, y Value) Value {
	switch op {
	case js.AndToken:
		v := either(x, y)
		v.truth = min(x.truth, y.truth)
		return v
	case js.OrToken:
		v := either(x, y)
		v.truth = max(x.truth, y.truth)
		return v
	case js.NullishToken:
		return either(x, y)
	case js.EqEqToken, js.EqEqEqToken:
		return boolean(equal(x, y, op == js.EqEqEqToken))
	case js.NotEqToken, js.NotEqEqToken:
		return boolean(-equal(x, y, op == js.NotEqEqToken))
	case js.LtToken, js.GtToken:
		// Minifiers write typeof window < "u".
		if x.Exact && y.Exact && y.Text == "u" && x.Type == String && x.Text != "u" {
			return boolean(truthOf(x.Text < "u" == (op == js.LtToken)))
		}
		return boolean(maybe)
	case js.LtEqToken, js.GtEqToken, js.InstanceofToken:
		return boolean(maybe)
	case js.AddToken:
		if x.Type == String && y.Type == String && x.Exact && y.Exact && len(x.Text)+len(y.Text) <= maxText {
			return text(x.Text + y.Text)
		} else if x.Type == String || y.Type == String {
			return Value{Type: String}
		}
		return arithmetic(op, x, y)
	case js.SubToken, js.MulToken, js.DivToken, js.ModToken, js.ExpToken:
		return arithmetic(op, x, y)
	case js.BitAndToken, js.BitOrToken, js.BitXorToken, js.LtLtToken, js.GtGtToken, js.GtGtGtToken:
		return Value{Type: arithmetic(op, x, y).Type, Whole: true}
	}
	return Value{}
}

func arithmetic(op js.TokenType, x, y Value) Value {
	if x.Type == BigInt || y.Type == BigInt {
		return Value{Type: BigInt}
	}
	if x.Type == Number && y.Type == Number && x.Exact && y.Exact {
		switch op {
		case js.AddToken:
			return number(x.Number + y.Number)
		case js.SubToken:
			return number(x.Number - y.Number)
		case js.MulToken:
			return number(x.Number * y.Number)
		case js.DivToken:
			return number(x.Number / y.Number)
		case js.ExpToken:
			if n, ok := ExactPower(x.Number, y.Number); ok {
				return number(n)
			}
		}
	}
	return Value{Whole: x.Whole && y.Whole && op != js.DivToken && op != js.ExpToken}
}

// ExactPower returns base ** exponent, if the exponent is whole and a double
// holds the result with no rounding.
func ExactPower(base, exponent float64) (float64, bool) {
	exact := new(big.Rat).SetFloat64(base)
	if exact == nil || base == 0 || exponent != math.Trunc(exponent) || math.Abs(exponent) > 1074 {
		return 0, false
	}
	n := big.NewInt(int64(math.Abs(exponent)))
	exact.SetFrac(new(big.Int).Exp(exact.Num(), n, nil), new(big.Int).Exp(exact.Denom(), n, nil))
	if exponent < 0 {
		exact.Inv(exact)
	}
	return exact.Float64()
}

// unescape returns the value of a string literal's content. It gives up on rare
// escapes, and on a lone surrogate, which a Go string cannot hold.
func unescape(content string) (s string, ok bool) {
	if !strings.Contains(content, `\`) {
		return content, true
	}
	asJSON := strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `"`, `\"`, `\'`, `'`, "\\`", "`", `\$`, `$`, `\x`, `\u00`)
	err := json.Unmarshal([]byte(`"`+asJSON.Replace(content)+`"`), &s)
	return s, err == nil && !strings.Contains(s, "\uFFFD")
}
