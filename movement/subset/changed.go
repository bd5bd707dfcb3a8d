package subset

import (
	"go/ast"
	"go/token"
	"go/types"
)

// noteChanges finds the variables that an imported package assigns to or points
// at. Only the functions that a kernel calls are translated, so an init or a
// setter there would change the server's table and not the compiled one.
func (c *compiler) noteChanges(pkg Package) {
	for _, file := range pkg.Files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.AssignStmt:
				c.noteChange(node.Lhs...)
			case *ast.IncDecStmt:
				c.noteChange(node.X)
			case *ast.UnaryExpr:
				if node.Op == token.AND {
					c.noteChange(node.X)
				}
			case *ast.SelectorExpr:
				if method, ok := c.info.Uses[node.Sel].(*types.Func); ok && hasPointerReceiver(method) {
					c.noteChange(node.X)
				}
			}
		}
	}
}

func (c *compiler) noteChange(list ...ast.Expr) {
	for _, e := range list {
		switch e := ast.Unparen(e).(type) {
		case *ast.Ident:
			c.changes[c.info.Uses[e]] = e
		case *ast.IndexExpr:
			c.noteChange(e.X)
		case *ast.SelectorExpr:
			c.noteChange(e.X, e.Sel)
		}
	}
}

func hasPointerReceiver(method *types.Func) bool {
	receiver := method.Signature().Recv()
	if receiver == nil {
		return false
	}
	_, pointer := receiver.Type().(*types.Pointer)
	return pointer
}
