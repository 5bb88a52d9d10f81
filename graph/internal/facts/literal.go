package facts

import "sort"

// Literal ties an expression to the way that it is written. To the evaluator ["a", "b"] is a list of
// strings, and "/carts/" + id a string; a framework needs the items and the text.
type Literal struct {
	// Of is the expression, and As its OpText, OpTemplate or OpItems.
	Of, As ExprID
}

// Written returns the OpText, OpTemplate or OpItems that an expression is written as, or else the expression itself.
func (f *File) Written(id ExprID) ExprID {
	i := sort.Search(len(f.Literals), func(i int) bool { return f.Literals[i].Of >= id })
	if i < len(f.Literals) && f.Literals[i].Of == id {
		return f.Literals[i].As
	}
	return id
}

// IsText reports whether the expression is a string or a symbol with no holes, whose text is its Name.
func (e *Expr) IsText() bool { return e.Op == OpString || e.Op == OpText }
