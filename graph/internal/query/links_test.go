package query

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/lang/python"
	"ripple/graph/internal/link"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

func TestEachKindOfPlaceUsesANameThatTextDeclares(t *testing.T) {
	setting := &link.Namespace{Name: "setting"}
	words := func(m link.Match) (found []link.Found) {
		for _, at := range regexp.MustCompile(`[A-Z]+`).FindAllIndex(m.Content(), -1) {
			found = append(found, link.Found{Text: string(m.Content()[at[0]:at[1]]), Pos: uint32(at[0])})
		}
		return found
	}
	rows := &link.Framework{
		Declares: []link.Rule{{Text: true, File: regexp.MustCompile(`\.env$`), As: setting, Finds: words}},
		Uses: []link.Rule{
			{Text: true, File: regexp.MustCompile(`\.yml$`), As: setting, Finds: words},
			{Read: "conf.settings.*", As: setting, Name: link.Word},
			{Decorator: "needs", As: setting, Name: link.Arg(0, "")},
			{Field: "key", As: setting, Name: link.Itself},
			{Call: "*_env", As: setting, Name: link.Arg(0, "")},
			{String: true, File: regexp.MustCompile(`bare`), As: setting, Name: link.Itself},
		},
	}
	files := change.Memory{
		".env": "HOST=a\nPORT=1\n", "up.yml": "a: HOST\nb: PORT\n", "bare.py": "x = 'PORT'\ny = f'PORT{x}'\n",
		"names.py": "WHICH = 'PORT'\n", "far.py": "from names import WHICH\nread_env(WHICH)\n",
		"app.py": "from conf import settings\nsettings.PORT\nother.PORT\n@needs('PORT')\ndef f(): return {'key': 'PORT'}\n",
	}
	q := New(eval.NewWorld(files, source.NewStore("", ""), []*eval.Language{python.Language()}), []*link.Framework{rows})
	port := q.Links.All(setting)[1]
	uses, err := q.Uses(t.Context(), []eval.Def{port.Def}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, hit := range uses[0] {
		edge := new(Describer).Hit(hit, port.Def)
		got = append(got, fmt.Sprint(edge.File, ":", edge.Line))
	}
	if want := []string{"app.py:2", "app.py:4", "app.py:5", "bare.py:1", "far.py:2", "up.yml:2"}; !slices.Equal(got, want) || port.Line() != 2 {
		t.Errorf("line %d is used at %v", port.Line(), got)
	}
}
