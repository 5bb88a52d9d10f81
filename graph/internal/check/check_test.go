package check

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"ripple/internal/data/impact"
)

func TestTheManualListsEveryCheck(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/impact.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range checks {
		level := impact.Warning
		if c.canBreak {
			level = impact.Break
		}
		if row := fmt.Sprintf("| `%s` | %s | %s |", c.name, level, c.help); !strings.Contains(string(manual), row) {
			t.Errorf("docs/impact.md lacks the row\n%s", row)
		}
	}
}
