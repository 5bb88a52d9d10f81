// Package terminal deals with the terminal beyond drawing on it: its colours, its clipboard, the user's
// editor, and putting it right after a crash.
//
// Invariant: nothing here waits for the terminal to answer.
package terminal

import (
	"io"
	"os"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/themes"
)

// Depth returns how many colours the environment says that the terminal has.
func Depth(getenv func(string) string) themes.Depth {
	term, colour := getenv("TERM"), strings.ToLower(getenv("COLORTERM"))
	has := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(term, word) {
				return true
			}
		}
		return false
	}
	switch {
	case getenv("NO_COLOR") != "" || term == "dumb" || has("vt100", "vt220", "mono"):
		return themes.NoColor
	case getenv("STY") != "" && has("256"): // GNU screen hands COLORTERM on, but not the colours
		return themes.Colors256
	case colour == "truecolor" || colour == "24bit" || getenv("WT_SESSION") != "" ||
		has("direct", "truecolor", "kitty", "ghostty", "alacritty", "wezterm", "foot"):
		return themes.TrueColor
	case has("256"):
		return themes.Colors256
	}
	return themes.Colors16
}

// SeemsDark guesses the background from the variable that some terminals set, as "15;0" for white on black.
func SeemsDark(getenv func(string) string) bool {
	colours := getenv("COLORFGBG")
	background := colours[strings.LastIndexByte(colours, ';')+1:]
	return background != "7" && background != "15"
}

// AskBackground asks the terminal for its background colour. The answer, if any, comes in with the keys.
func AskBackground(out io.Writer) {
	if os.Getenv("TERM") != "linux" { // the Linux console would print the question
		_, _ = io.WriteString(out, "\x1b]11;?\x07")
	}
}

// Replies picks the terminal's answer to [AskBackground] out of the keys. Bubble Tea reads
// "ESC ] 11;rgb:ffff/ffff/ffff BEL" as Alt-], then letters, then Ctrl-G or Alt-\.
type Replies struct {
	held []tea.KeyMsg
	text string
}

// Sift takes a key, and returns those that are the user's own. When an answer ends, it calls heard.
func (r *Replies) Sift(key tea.KeyMsg, heard func(dark bool)) []tea.KeyMsg {
	const prefix, longest = "11;rgb", 40
	if len(r.held) == 0 && key.String() != "alt+]" {
		return []tea.KeyMsg{key}
	}
	if r.held = append(r.held, key); len(r.held) == 1 {
		return nil
	}
	if key.Type == tea.KeyRunes && !key.Alt {
		r.text += string(key.Runes)
		if n := min(len(r.text), len(prefix)); r.text[:n] == prefix[:n] && len(r.text) <= longest {
			return nil
		}
	}
	keys, text := r.held, r.text
	r.held, r.text = nil, ""
	if _, colour, ok := strings.Cut(text, ":"); ok && strings.HasPrefix(text, prefix) {
		heard(brightness(colour) < 0.5)
		return nil
	}
	return keys
}

// brightness reads "rrrr/gggg/bbbb", with one to four digits a channel, as a number from 0 to 1.
func brightness(colour string) float64 {
	total := 0.0
	weights := []float64{0.299, 0.587, 0.114}
	for i, channel := range strings.Split(colour, "/") {
		if value, err := strconv.ParseUint(channel, 16, 16); err == nil && i < len(weights) {
			total += weights[i] * float64(value) / float64(uint64(1)<<(4*min(len(channel), 4))-1)
		}
	}
	return total
}
