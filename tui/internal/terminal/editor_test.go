package terminal

import (
	"slices"
	"testing"

	"ripple/themes"
)

func TestAnEditorIsKnownByItsProgram(t *testing.T) {
	for editor, want := range map[string][]string{
		`"C:\Program Files\VS Code\bin\Code.cmd" --wait`:        {`C:\Program Files\VS Code\bin\Code.cmd`, "--wait", "--goto", "f:7"},
		`'C:/Program Files/Notepad++/notepad++.exe' -multiInst`: {"C:/Program Files/Notepad++/notepad++.exe", "-multiInst", "-n7", "f"},
		`/Applications/Sublime\ Text.app/bin/subl -w`:           {"/Applications/Sublime Text.app/bin/subl", "-w", "f:7"},
		`open -W -t`:                  {"open", "-W", "-t", "f"},
		`C:\code\vim.exe -c "set nu"`: {`C:\code\vim.exe`, "-c", "set nu", "+7", "f"},
	} {
		words := splitWords(editor)
		if got := slices.Concat(words, editorArguments(words[0], "f", 7)); !slices.Equal(got, want) {
			t.Errorf("%s gives %q", editor, got)
		}
	}
}

func TestTheWindowsConsoleHasAllColours(t *testing.T) {
	for term, want := range map[string]themes.Depth{"": themes.TrueColor, "xterm": themes.Colors16} {
		env := map[string]string{"OS": "Windows_NT", "TERM": term}
		if got := Depth(func(name string) string { return env[name] }); got != want {
			t.Errorf("TERM=%s gives %v", term, got)
		}
	}
}
