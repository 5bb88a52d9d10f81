// Package terminal deals with the terminal beyond drawing on it: its colours, its clipboard, the user's
// editor, and restoring it after a crash.
//
// Invariant: nothing here waits for the terminal to answer.
package terminal

import (
	"strconv"
	"strings"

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
	case term == "" && getenv("OS") == "Windows_NT": // its console sets no TERM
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
