package review

import (
	"fmt"
	"strings"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/testkit/testchange"
)

func TestFindingsFollowTheirCode(t *testing.T) {
	edit := func(pairs ...string) *change.Change {
		return added(change.Memory{"shop.go": strings.NewReplacer(pairs...).Replace(shop)})
	}
	const guard = "\tif err != nil {\n\t\treturn nil, err\n\t}\n"
	const decode = "\torder, err := decode(row)\n"
	for name, test := range map[string]struct {
		line  int
		later *change.Change
		want  string
	}{
		"lines added above":        {12, edit("package shop\n", "package shop\n\nimport \"x\"\n"), "shop.go:14"},
		"indented":                 {12, edit("\t", "    "), "shop.go:12"},
		"CRLF and a BOM":           {1, edit("\n", "\r\n", "package", "\uFEFFpackage"), "shop.go:1"},
		"all neighbours changed":   {12, added(change.Memory{"shop.go": "x\norder.Total = sum(order.Items)\n"}), "shop.go:2"},
		"edited":                   {12, edit("sum(", "total("), "outdated"},
		"second twin":              {10, edit("package shop\n", "\n\n\n\npackage shop\n"), "shop.go:14"},
		"its twin deleted":         {10, edit("query(id)\n"+guard, "query(id)\n"), "shop.go:7"},
		"deleted, the twin stays":  {10, edit(decode+guard, decode), "outdated"},
		"first deleted":            {6, edit("query(id)\n"+guard, "query(id)\n"), "outdated"},
		"edited, the twin stays":   {6, edit("query(id)\n"+guard, "query(id)\n"+strings.Replace(guard, "nil, err", "nil, wrap(err)", 1)), "outdated"},
		"a twin added above":       {6, edit("\trow, err", "\terr := ping()\n"+guard+"\trow, err"), "shop.go:10"},
		"a brace of other code":    {14, added(change.Memory{"shop.go": "func other() {\n}\n"}), "outdated"},
		"renamed since the base":   {12, testchange.New(change.Memory{"shop.go": shop}, change.Memory{"b.go": "\n" + shop}, "shop.go", "b.go"), "b.go:13"},
		"added, then renamed":      {12, added(change.Memory{"a.go": "package shop\n", "b.go": "\n" + shop}), "b.go:13"},
		"moved on the base branch": {12, testchange.New(change.Memory{"x/shop.go": "\n" + shop}, change.Memory{"x/shop.go": "\n" + shop}), "x/shop.go:13"},
		"deleted, a lookalike":     {12, added(change.Memory{"b.go": "func f() {\norder.Total = sum(order.Items)\n}\n"}), "outdated"},
		"moved to another file":    {12, added(change.Memory{"shop.go": "package shop\n", "b.go": "\n" + shop}), "b.go:13"},
		"a repeated line, moved":   {10, added(change.Memory{"shop.go": "package shop\n\nfunc f() {\n" + guard + "}\n", "b.go": shop}), "b.go:10"},
		"copied to another file":   {12, added(change.Memory{"shop.go": shop, "b.go": shop}), "shop.go:12"},
		"moved to two files":       {12, added(change.Memory{"shop.go": "package shop\n", "a.go": shop, "b.go": shop}), "outdated"},
		"edited, a copy elsewhere": {12, added(change.Memory{"shop.go": strings.Replace(shop, "sum(", "total(", 1), "b.go": shop}), "outdated"},
		"deleted, an older copy":   {12, testchange.New(change.Memory{"b.go": shop}, change.Memory{"shop.go": "package shop\n", "b.go": "\n" + shop}), "outdated"},
		"a top-level line, moved":  {3, added(change.Memory{"shop.go": "package shop\n", "b.go": "func Load(id int) (*Order, error) {\n"}), "b.go:1"},
		"whole file, edited":       {0, edit("sum(", "total("), "shop.go:0"},
		"whole file, renamed":      {0, added(change.Memory{"b.go": shop + "// more\n"}), "b.go:0"},
		"whole file, deleted":      {0, added(change.Memory{"b.go": "package shop\n"}), "outdated"},
	} {
		t.Run(name, func(t *testing.T) {
			r := must(NewStore(t.TempDir()).Open(shopChange()))
			check(t, r.Decide(finding.Accepted, must(r.Add(comment(test.line, "A")))[0].ID))
			later := must(r.Follow(test.later))
			f := later.Findings()[0]
			got := string(f.State)
			if f.State == finding.Accepted {
				got = fmt.Sprintf("%s:%d", f.File, f.Line)
			}
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
			check(t, later.SetSummary(Summary{Text: "any write renews the anchors"}))
			if back := must(r.Follow(shopChange())).Findings()[0]; back.State != finding.Accepted || back.Line != test.line {
				t.Errorf("with its code back it is %s at line %d", back.State, back.Line)
			}
		})
	}
}

func TestAFindingOnDeletedLinesFollowsTheBase(t *testing.T) {
	head := change.Memory{"shop.go": "package shop\n"}
	r := must(NewStore(t.TempDir()).Open(testchange.New(change.Memory{"shop.go": shop}, head)))
	must(r.Add(finding.Finding{File: "shop.go", Line: 12, EndLine: 13, Side: change.Old, Title: "Still needed"}))
	f := must(r.Follow(testchange.New(change.Memory{"shop.go": "\n" + shop}, head))).Findings()[0]
	if f.Line != 13 || f.EndLine != 14 || f.Quote != "\torder.Total = sum(order.Items)\n\treturn order, nil" {
		t.Errorf("got %+v", f)
	}
}

// Format 1 holds a Latin-1 line as the letters that it stands for.
func TestASavedLineIsFoundInAFileThatIsNotUTF8(t *testing.T) {
	const utf8File, latin1File = "// menú\nprice(\"café\")\n", "// new\n// men\xfa\nprice(\"caf\xe9\")\n"
	saved := readSource(added(change.Memory{"f": utf8File}), change.New, "f").anchor(change.New, 2, 1)
	for content, want := range map[string]int{latin1File: 3, strings.Replace(utf8File, "é", "è", 1): 0} {
		if at, _ := readSource(added(change.Memory{"f": content}), change.New, "f").locate(saved); at.line != want {
			t.Errorf("found at line %d of %q, want %d", at.line, content, want)
		}
	}
}
