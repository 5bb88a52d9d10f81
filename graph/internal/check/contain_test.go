package check

import (
	"testing"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/testkit/testchange"
)

func TestAPanicInACheckIsPinnedOnItsFile(t *testing.T) {
	c := testchange.New(change.Memory{}, change.Memory{"a": "1\n", "b": "2\n", "c": "3\n"})
	graph := func(s change.Snapshot) *query.Query {
		return query.New(eval.NewWorld(s, source.NewStore("", ""), nil), nil)
	}
	set := changed.New(c, graph(c.Base), graph(c.Head))
	failsOnB := check{run: func(p *pass) (found []evidence, _ error) {
		for _, f := range p.Edited {
			if f.Path == "b" {
				panic("b")
			}
			found = append(found, evidence{message: f.Path})
		}
		return found, nil
	}}
	found, err := newPass(t.Context(), Scope{Set: set, Edited: set.Files()}).runContained(failsOnB)
	if faults := set.Head.Faults(); err != nil || len(found) != 2 || len(faults) != 1 || faults[0].Path != "b" {
		t.Errorf("found %v with faults %v and error %v", found, faults, err)
	}
}
