package intent

import (
	"go/ast"
	"go/parser"
	"go/token"
	"testing"
)

func TestNoIntentHoldsAFunction(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "intent.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.TypeSpec)
		if !ok || spec.Name.Name == "Intent" {
			continue
		}
		for part := range ast.Preorder(spec.Type) {
			if _, ok := part.(*ast.FuncType); ok {
				t.Errorf("%s holds a function; give it the data that the root needs instead", spec.Name.Name)
			}
		}
	}
}
