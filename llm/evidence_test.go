package llm_test

import (
	"fmt"
	"strings"
	"testing"

	"ripple/internal/testkit/testrepo"
)

// filler is a long run of statements that bear on nothing.
func filler(n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, "\tprintln(%d, \"this line says nothing of interest\")\n", i)
	}
	return lines.String()
}

// Each case edits edit.go, and has a decoy that only the name would reach, or that lies among the evidence.
func TestTheContextFollowsTheData(t *testing.T) {
	for name, c := range map[string]struct {
		before, after, other string
		want                 []string
	}{
		"the readers of a field that is no longer written": {
			before: "func Block(c *Client, n int) {\n\tc.timeout = n\n}\n",
			after:  "func Block(c *Client, n int) {\n\tprintln(n)\n}\n",
			other: "type Client struct{ timeout int }\n\ntype Pool struct{ timeout int }\n\nfunc expire(c *Client) {\n" + filler(90) +
				"\tif c.timeout > 0 {\n\t\tdropClient()\n\t}\n" + filler(90) + "}\n\nfunc drain(p *Pool) int { return p.timeout * decoy }\n",
			want: []string{"if c.timeout > 0 {", "dropClient()", "!decoy", "!println(45,"},
		},
		"what a caller does with the result": {
			before: "func Find(id int) *int {\n\treturn new(id)\n}\n",
			after:  "func Find(id int) *int {\n\treturn nil\n}\n",
			other:  "func show() {\n\tfound := Find(1)\n" + filler(90) + "\tprintln(*found)\n}\n",
			want:   []string{"println(*found)", "!println(45,"},
		},
		"the other half of a pair": {
			before: "var ready sync.Cond\n\nfunc Post() {\n\tready.Broadcast()\n}\n",
			after:  "var ready sync.Cond\n\nfunc Post() {\n\tready.Signal()\n}\n",
			other:  "func work() {\n\tready.Wait()\n}\n\nfunc idle(ready decoy) { ready.Wait() }\n",
			want:   []string{"\tready.Wait()", "!decoy"},
		},
		"what a deleted call did for its other callers": {
			before: "func Load() {\n\treset()\n\tprintln(1)\n}\n",
			after:  "func Load() {\n\tprintln(1)\n}\n",
			other:  "func reset() {}\n\nfunc defaults() {\n\treset()\n\tappendDefault(60)\n}\n",
			want:   []string{"also calls reset", "appendDefault(60)"},
		},
		"the callers behind wrappers": {
			before: "func encode(n int) int {\n\treturn n\n}\n",
			after:  "func encode(n int) int {\n\treturn -n\n}\n",
			other: "func a() int { return encode(1) }\n\nfunc b() int { return a() }\n\nfunc c() int { return b() }\n\nfunc d() int { return c() }\n\n" +
				"func real() {\n\tprintln(1)\n\tprintln(2)\n\tprintln(3)\n\tprintln(make([]int, d()))\n}\n",
			want: []string{"make([]int, d())"},
		},
		"the branch of a long callee that an argument selects": {
			before: "func Save() {\n\twrite(Plain)\n}\n",
			after:  "func Save() {\n\twrite(Packed)\n}\n",
			other:  "const Plain, Packed = 1, 2\n\nfunc write(mode int) {\n" + filler(150) + "\tif mode == Packed {\n\t\ttruncateAll()\n\t}\n" + filler(150) + "}\n",
			want:   []string{"truncateAll()", "!println(75,"},
		},
		"a key that is spelled elsewhere, but not a message": {
			before: "func Peer(env map[string]string) string {\n\treturn env[\"REMOTE_ADDR\"]\n}\n",
			after:  "func Peer(env map[string]string) string {\n\tpanic(\"unset\")\n}\n",
			other:  "func proxy(env map[string]string) {\n\tenv[\"REMOTE_ADDR\"] = forwarded\n}\n\nfunc name() string { return decoy(\"unset\") }\n",
			want:   []string{"has the same string", "= forwarded", "!decoy"},
		},
		"the fields that are used, and not their whole type": {
			before: "func Size(b Big) int {\n\treturn 0\n}\n",
			after:  "func Size(b Big) int {\n\treturn b.count\n}\n",
			other:  "type Big struct {\n\tcount int\n\tdecoy int\n}\n",
			want:   []string{"count int", "!decoy"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			const head = "package p\n\nimport \"sync\"\n\n"
			f := newFixture(t, testrepo.Files{"go.mod": "module p\n", "edit.go": head + c.before, "other.go": head + c.other}, testrepo.Files{"edit.go": head + c.after})
			f.settings.Budget = 1200
			expect(t, f.prompts("graph")[0].User, c.want...)
		})
	}
}

func TestASecretIsNotSoughtElsewhere(t *testing.T) {
	f := newFixture(t, testrepo.Files{"db.py": "def connect():\n    pass\n", "seed.py": "def seed():\n    make_user('admin', 'hunter2-x9')\n"},
		testrepo.Files{"db.py": "def connect():\n    db_password = 'hunter2-x9'\n"})
	expect(t, f.prompts("graph")[0].User, "[REDACTED]", "!hunter2")
}
