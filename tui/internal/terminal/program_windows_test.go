package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestABatchFileGetsAPathAsText(t *testing.T) {
	batch := filepath.Join(t.TempDir(), "my editor.cmd")
	if err := os.WriteFile(batch, []byte("@echo %*\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	out, err := programCommand(batch, []string{"--wait", `C:\a&ver&.go`}).Output()
	if got := strings.TrimSpace(string(out)); err != nil || got != `"--wait" "C:\a&ver&.go"` {
		t.Errorf("it got %s (%v)", got, err)
	}
}
