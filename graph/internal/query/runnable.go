package query

import (
	"context"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// Runnable returns what a test runner must be told so that it runs some tests. A method of an abstract class
// or a mixin runs only under the classes that inherit it, so those are added:
//
//	abstract class StoreTest { @Test void saves() { … } }
//	class DiskStoreTest extends StoreTest {}
func (q *Query) Runnable(ctx context.Context, tests []eval.Def) (runnable []eval.Def, err error) {
	seen := map[eval.Key]bool{}
	for _, test := range tests {
		class := test.Parent()
		if test.ID == 0 || class.Kind() != facts.Type {
			runnable = append(runnable, test)
			continue
		}
		if isConcrete(class) {
			runnable = append(runnable, test)
		}
		if seen[class.Key()] {
			continue
		}
		seen[class.Key()] = true
		subclasses, err := q.Subs(ctx, class)
		if err != nil {
			return nil, err
		}
		for _, sub := range subclasses {
			if isConcrete(sub.Def) && sub.Is(facts.Listed) {
				runnable = append(runnable, sub.Def)
			}
		}
	}
	return runnable, nil
}

func isConcrete(class eval.Def) bool { return !class.Is(facts.Abstract | facts.Interface) }
