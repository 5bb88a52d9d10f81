package eval

import (
	"strings"

	"ripple/graph/internal/facts"
)

// Hole stands in a text for a part that is known only at run time.
const Hole = "\x00"

// maxFolds bounds the constants and the parts that one text is folded from.
const maxFolds = 200

// Written returns the literal that an expression is written as, behind any constants, or else what the last of those holds.
func (e *Eval) Written(at Site) Site {
	for range maxLevels {
		at.ID = at.Unit.Written(at.ID)
		switch at.Expr().Op {
		case facts.OpNamed, facts.OpPair:
			at = at.X()
		case facts.OpUnion: // of one item, it is how extractors spell a copy
			if len(at.List()) != 1 {
				return at
			}
			at = at.List()[0]
		case facts.OpName, facts.OpMember:
			value, ok := e.initialiser(at)
			if !ok {
				return at
			}
			at = value
		default:
			return at
		}
	}
	return at
}

// Held returns what the variable that an expression names is made with, or else the expression.
func (e *Eval) Held(at Site) Site {
	if op := at.Expr().Op; op != facts.OpName && op != facts.OpMember {
		return at
	}
	value, _ := e.initialiser(at)
	return value
}

// initialiser returns the value that the variable which an expression names starts with. Later assignments are not followed.
func (e *Eval) initialiser(at Site) (Site, bool) {
	targets := e.Resolve(at).Targets
	if len(targets) != 1 || targets[0].Decl().Value == 0 {
		return at, false
	}
	switch t := targets[0]; t.Kind() {
	case facts.Constant, facts.Variable, facts.Local, facts.Field:
		return t.Site(t.Decl().Value), true
	}
	return at, false
}

// Text folds an expression to the string that it holds, with a [Hole] for each part that is no constant.
// Escapes stay as they are written. It reports false, with a lone Hole, if no part is known.
func (e *Eval) Text(at Site) (string, bool) {
	var text strings.Builder
	budget := maxFolds
	var fold func(at Site)
	fold = func(at Site) {
		if budget--; budget > 0 {
			at = e.Written(at)
		}
		switch {
		case budget > 0 && at.Expr().IsText():
			text.WriteString(at.Name())
		case budget > 0 && at.Expr().Op == facts.OpTemplate:
			for _, part := range at.List() {
				fold(part)
			}
		case !strings.HasSuffix(text.String(), Hole):
			text.WriteString(Hole)
		}
	}
	fold(at)
	return text.String(), text.String() != Hole
}

// Items returns the items of a list, a map or an object. Those with a key are OpPair.
func (e *Eval) Items(at Site) []Site {
	if at = e.Written(at); at.Expr().Op == facts.OpItems {
		return at.List()
	}
	return nil
}

// Option returns what a literal holds under a key, or what a call is given under it:
// as a named argument, in an initialiser, or in a last argument that is a literal.
func (e *Eval) Option(at Site, key string) (Site, bool) {
	items := e.Items(at)
	if at.Expr().IsCall() && at.Expr().List != 0 {
		args := at.List()
		items = append(items, args...)
		if last := args[len(args)-1]; last.Expr().Op != facts.OpNamed {
			items = append(items, e.Items(last)...)
		}
	}
	for _, item := range items {
		if op := item.Expr().Op; (op == facts.OpPair || op == facts.OpNamed) && item.Name() == key {
			return item.X(), true
		}
	}
	return Site{Unit: at.Unit}, false
}
