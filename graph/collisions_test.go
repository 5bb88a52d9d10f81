package graph

import (
	"maps"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/testkit/testchange"
)

func TestOnlyBranchesThatCanBreakEachOtherOverlap(t *testing.T) {
	base := change.Memory{
		"price.py": "def total(n):\n    return n\n", "cart.py": "from price import total as cost\n",
		"api.py": "@app.get('/carts/{id}')\ndef cart(id):\n    pass\n",
	}
	with := func(path, content string) *change.Change {
		head := maps.Clone(base)
		head[path] = content
		return testchange.New(base, head)
	}
	call, resigned := with("new.py", "import price\nprice.total(1)\n"), with("price.py", "def total(n, rate):\n    return n\n")
	for name, c := range map[string]struct {
		ours, theirs *change.Change
		want         bool
	}{
		"a new call of a changed signature": {resigned, call, true},
		"the same through an old alias":     {resigned, with("cart.py", base["cart.py"]+"cost(1)\n"), true},
		"a request to a renamed route":      {with("api.py", "@app.get('/baskets/{id}')\ndef cart(id):\n    pass\n"), with("a.js", "fetch(`/carts/${n}`)\n"), true},
		"a query of a dropped column":       {with("migrations/002.sql", "ALTER TABLE visit DROP referrer;\n"), with("q.py", "run('select referrer')\n"), true},
		"a new call of a changed body":      {with("price.py", "def total(n):\n    return -n\n"), call, false},
		"a signature that old calls fit":    {with("price.py", "def total(n, rate=1):\n    return n\n"), call, false},
		"other names":                       {resigned, with("new.py", "print(1)\n"), false},
	} {
		if Analyse(c.ours, Cache{}).Overlaps(c.theirs) != c.want || Analyse(c.theirs, Cache{}).Overlaps(c.ours) != c.want {
			t.Errorf("%s: want %v both ways", name, c.want)
		}
	}
}
