package explorer

import (
	"strings"
	"testing"

	"ripple/internal/testkit/testrepo"
)

func TestACallerInUTF16OpensAndGBKSaysWhyItLooksOdd(t *testing.T) {
	const gbk = "def total():\n    return 1  # \xd6\xd0\xce\xc4\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split("from a import total\ndef pay():\n    due = total()\n", ""), "\x00") + "\x00"
	repo := edited(t, testrepo.Files{"a.py": gbk, "b.py": utf16}, testrepo.Files{"a.py": strings.Replace(gbk, "1", "2", 1)})
	u := explore(t, repo, 80, 24).sees("not UTF-8", "return 2  # \ufffd")
	u.press("tab", "enter").isAt("b.py", 3).sees("due = total()").seesNo("not UTF-8")
}
