package explorer

import (
	"strings"
	"testing"

	"ripple/internal/testkit/testrepo"
)

func replaced(t *testing.T, before, after string) user {
	return explore(t, edited(t, testrepo.Files{"a.txt": before}, testrepo.Files{"a.txt": after}), 80, 24)
}

func TestChangedLinesWrapAndTheRestScroll(t *testing.T) {
	long := strings.Repeat(" and on", 15)
	u := replaced(t, "kept"+long+" far\n", "kept"+long+" far\nhead"+long+" tail\n").sees("head", "↪", "tail").seesNo("far")
	u.press("llllll").sees("far", "head").seesNo("kept")
	u.press("w").sees("kept", "far", "tail").press("w").seesNo("far", "tail", "↪")
}

func TestAnEditDeepInAHugeLineShows(t *testing.T) {
	long := strings.Repeat("x=1;", 5000)
	replaced(t, long+"before\n", long+"heliotrope\n").sees("before", "heliotrope", "bytes …")
}

func TestInvisibleCharactersAreMarkedWhereTheyChange(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"byte order mark":    {"#!/bin/sh", "\ufeff#!/bin/sh", "+ ‹BOM›#!/bin/sh"},
		"mark removed":       {"\ufeff#!/bin/sh", "#!/bin/sh", "- ‹BOM›#!/bin/sh"},
		"zero-width space":   {"admin", "ad\u200bmin", "+ ad‹U+200B›min"},
		"joiner in a name":   {"old", "is\u200dAdmin", "+ is‹U+200D›Admin"},
		"no-break space":     {"a = b", "a =\u00a0b", "+ a =‹U+00A0›b"},
		"trailing spaces":    {"end", "end  ", "+ end··"},
		"tab for spaces":     {"    run", "\trun", "+ →   run"},
		"only the joiner":    {"می\u200cرود", "میرود", "‹U+200C›"},
		"an emoji stays one": {"old", "by 👩\u200d💻", "+ by 👩\u200d💻"},
		"a mark that stays":  {"\ufeffone", "\ufefftwo", "+ two"},
		"plain indentation":  {"\trun", "\t\trun", "+         run"},
	} {
		t.Run(name, func(t *testing.T) { replaced(t, c.before+"\n", c.after+"\n").sees(c.want) })
	}
}
