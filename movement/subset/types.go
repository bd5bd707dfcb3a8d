package subset

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/caliber/caliber/movement/ir"
)

const fixInt = "use int32 or int64, as in int32(len(s)); an int from len or range may only index, be compared or be converted"

func scalar(k ir.Kind) *ir.Type { return &ir.Type{Kind: k, Words: k.Words(), Count: 1} }

func isInt(t types.Type) bool {
	basic, ok := types.Default(t).Underlying().(*types.Basic)
	return ok && basic.Kind() == types.Int
}

func hasArray(t *ir.Type) bool {
	return t.Kind == ir.Array || slices.ContainsFunc(t.Fields, func(f ir.Field) bool { return hasArray(f.Type) })
}

// exprType is typeOf for an expression, which may also be an int or a slice.
// An int is always a length, an index or a constant that fits 32 bits, because
// nothing can declare one or compute with one.
func (c *compiler) exprType(e ast.Expr) *ir.Type {
	t := c.info.TypeOf(e)
	if isInt(t) {
		return scalar(ir.Int32)
	}
	return c.paramType(e, t)
}

// paramType is typeOf for a parameter, which may also be a slice.
func (c *compiler) paramType(at ast.Node, t types.Type) *ir.Type {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		return &ir.Type{Kind: ir.Slice, Elem: c.typeOf(at, slice.Elem()), Words: 2, Count: 2}
	}
	return c.typeOf(at, t)
}

// typeOf translates the type of something that can be stored.
func (c *compiler) typeOf(at ast.Node, t types.Type) *ir.Type {
	if c.types[t] == nil {
		c.types[t] = c.translate(at, types.Unalias(types.Default(t)))
	}
	return c.types[t]
}

func (c *compiler) translate(at ast.Node, t types.Type) *ir.Type {
	named, _ := t.(*types.Named)
	if named != nil && named.TypeParams() != nil {
		c.refuse(at, "", "generic types are not in the kernel subset")
	}
	fix := "a kernel has int32, uint32, int64, uint64 and bool, and structs and arrays of them"
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch kind := u.Kind(); {
		case slices.Contains([]types.BasicKind{types.Bool, types.Int32, types.Uint32, types.Int64, types.Uint64}, kind):
			return scalar(ir.Kind(types.Typ[kind].Name()))
		case kind == types.Int:
			fix = fixInt
		case u.Info()&types.IsFloat != 0:
			fix = "count in whole thousandths, as an int32 or int64"
		}
	case *types.Slice:
		c.refuse(at, "use an array, and pass it on as a[:]", "only a parameter may be a slice")
	case *types.Array:
		elem := c.typeOf(at, u.Elem())
		return c.sized(at, &ir.Type{Kind: ir.Array, Elem: elem, Len: int(u.Len()), Count: int(u.Len()) * elem.Count},
			min(u.Len(), maxWords+1)*int64(elem.Words))
	case *types.Struct:
		result := &ir.Type{Kind: ir.Struct}
		if named != nil {
			result.Name = named.Obj().Name()
		}
		var words int64
		for field := range u.Fields() {
			if field.Embedded() || field.Name() == "_" {
				c.refuse(at, "give the field a name", "embedded and blank fields are not in the kernel subset")
			}
			member := c.typeOf(at, field.Type())
			result.Fields = append(result.Fields, ir.Field{Name: field.Name(), Type: member})
			result.Count += member.Count
			words += int64(member.Words)
		}
		return c.sized(at, result, words)
	}
	c.refuse(at, fix, "%s is not in the kernel subset", types.TypeString(t, (*types.Package).Name))
	return nil
}

func (c *compiler) sized(at ast.Node, t *ir.Type, words int64) *ir.Type {
	if words == 0 || words > maxWords {
		c.refuse(at, "", "a struct or array must hold something, and at most 4 MiB")
	}
	t.Words = int32(words)
	return t
}

// scalars returns the parts of a value that is about to be copied.
func (c *compiler) scalars(at ast.Node, t *ir.Type) []ir.Kind {
	if t.Count > maxScalars {
		c.refuse(at, "index the array, or pass it or range over it as a[:]",
			"this copies %d numbers at once, and the limit is %d", t.Count, maxScalars)
	}
	return t.Scalars()
}
