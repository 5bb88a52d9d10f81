package explorer

import (
	"testing"

	"ripple/internal/testkit/testrepo"
)

func TestCollisionsLeadToTheirCause(t *testing.T) {
	repo := testrepo.New(t)
	repo.Commit("Start", testrepo.Files{"price.py": "def price(n):\n    return n\n"})
	repo.Git("checkout", "-q", "-b", "sale")
	repo.Commit("Add a sale", testrepo.Files{"sale.py": "import price\n\ndef half():\n    return price.price(5)\n"})
	repo.Git("checkout", "-q", "-b", "topic", "main")
	repo.Write(testrepo.Files{"price.py": "def price(n, rate):\n    return n * rate\n"})

	u := explore(t, repo, 80, 24).press("g", "b").sees("collides with 1 of 1 other branch", "sale", "sale.py:4")
	u.press("G", "k", "enter").isAt("price.py", 1)
}
