package themes

import (
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2"
	"github.com/lucasb-eyer/go-colorful"
)

func all(t *testing.T) []*Theme {
	t.Helper()
	var list []*Theme
	for _, name := range Names(nil) {
		theme, err := Load(name, nil)
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, theme)
	}
	return list
}

func TestThereAreDarkAndLightThemes(t *testing.T) {
	count := map[bool]int{}
	for _, theme := range all(t) {
		count[theme.IsDark()]++
	}
	if count[true] < 5 || count[false] < 3 || !Default(true).IsDark() || Default(false).IsDark() {
		t.Errorf("%d dark and %d light themes", count[true], count[false])
	}
}

func TestEveryInkIsLegible(t *testing.T) {
	for _, theme := range all(t) {
		if got := contrast(theme.colors[Text], theme.colors[Background]); got < 7 {
			t.Errorf("%s: body text has contrast %.1f", theme.Name, got)
		}
		for fg := Text; fg < Background; fg++ {
			for bg := Background; bg < roleCount; bg++ {
				checkInk(t, theme, Ink{fg, bg, false})
				checkInk(t, theme, Ink{fg, bg, true})
			}
		}
	}
}

func checkInk(t *testing.T, theme *Theme, ink Ink) {
	t.Helper()
	least := 4.5
	switch ink.Fg {
	case Faint:
		least = 3
	case Border:
		least = 1.2
	}
	if fg, bg := theme.exact(ink); contrast(fg, rounded(bg)) < least {
		t.Errorf("%s: %v has contrast %.2f", theme.Name, ink, contrast(fg, bg))
	}
	if fg, bg := theme.indexed(ink); contrast(xterm(fg), xterm(bg)) < least {
		t.Errorf("%s: %v has contrast %.2f in 256 colours", theme.Name, ink, contrast(xterm(fg), xterm(bg)))
	}
}

func TestDiffBackgroundsDifferIn256Colours(t *testing.T) {
	for _, theme := range all(t) {
		seen := map[int]Role{}
		for _, role := range []Role{Background, AddedLine, AddedWord, DeletedLine, DeletedWord} {
			_, bg := theme.indexed(Ink{Bg: role})
			if other, ok := seen[bg]; ok {
				t.Errorf("%s: %v and %v are both colour %d", theme.Name, role, other, bg)
			}
			seen[bg] = role
		}
	}
}

// Red and green look alike to many readers, but the axis from blue to yellow (b in CIELAB) stays.
func TestColourBlindThemesSetBlueAgainstYellow(t *testing.T) {
	yellowness := func(c colorful.Color) float64 { _, _, b := c.Lab(); return b }
	for _, name := range []string{"colorblind-dark", "colorblind-light"} {
		theme, _ := Load(name, nil)
		if added, deleted := yellowness(theme.colors[Added]), yellowness(theme.colors[Deleted]); added > -0.3 || deleted < 0.3 {
			t.Errorf("%s: added is at %.2f and deleted at %.2f", name, added, deleted)
		}
	}
}

func TestOwnThemeTakesTheRestFromItsBase(t *testing.T) {
	own := Custom{
		"paper": {"background": "#fff", "accent": "AA0000"},
		"frost": {"base": "nord", "added-line": "#003300"},
		"nord":  {"accent": "#ffffff"},
	}
	for _, c := range []struct {
		name string
		role Role
		want string
	}{
		{"paper", Accent, "#aa0000"}, {"paper", Keyword, Default(false).Hex(Keyword)},
		{"frost", AddedLine, "#003300"}, {"frost", Background, "#2e3440"},
		{"nord", Accent, "#ffffff"}, {"nord", Background, "#2e3440"},
	} {
		if theme, err := Load(c.name, own); err != nil || theme.Hex(c.role) != c.want {
			t.Errorf("%s: %v is not %s (error: %v)", c.name, c.role, c.want, err)
		}
	}
}

func TestFaultyThemesAreNamed(t *testing.T) {
	for want, given := range map[string]map[string]string{
		`keyword = "red" is no colour`:      {"keyword": "red"},
		`text = "#12345" is no colour`:      {"text": "#12345"},
		`no colour role is named "keywrod"`: {"keywrod": "#000000"},
		`base = "nort" is no built-in`:      {"base": "nort"},
	} {
		if _, err := Load("mine", Custom{"mine": given}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSyntaxRoles(t *testing.T) {
	for token, want := range map[chroma.TokenType]Role{
		chroma.KeywordDeclaration: Keyword, chroma.KeywordType: Type, chroma.LiteralStringDouble: String,
		chroma.LiteralNumberHex: Number, chroma.CommentMultiline: Comment, chroma.Error: Text,
	} {
		if got := Syntax(token); got != want {
			t.Errorf("%v is %v, want %v", token, got, want)
		}
	}
}

func TestSixteenColoursSuitTheBackgroundAndTheReader(t *testing.T) {
	for name, want := range map[string][2]int{Dark: {10, 9}, Light: {2, 1}, Terminal: {2, 1}, "colorblind-dark": {14, 9}, "colorblind-light": {4, 1}} {
		theme, err := Load(name, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]int{theme.basicIndex(Added), theme.basicIndex(Deleted)}; got != want {
			t.Errorf("%s shows added and deleted lines in %v, not %v", name, got, want)
		}
	}
}
