package terminal

import (
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// The answer is ESC, this opening, a colour such as rgb:ffff/ffff/ffff, and BEL or ESC \.
const opening = "]11;"

// colourSoFar matches a colour and each of its beginnings.
var colourSoFar = regexp.MustCompile(`^(?:r|rg|rgba?|rgba?:[[:xdigit:]]{0,4}(?:/[[:xdigit:]]{0,4}){0,3}|#[[:xdigit:]]{0,12})$`)

// Replies asks the terminal for its background colour, and picks the answer out of the keys. Bubble Tea reads the
// answer as keys, and over a slow link it comes late and cut at any byte. The r of "rgb" would start a review.
type Replies struct {
	// awaited is true from the question until its answer.
	awaited bool
	// seen is how much of ESC and the opening the latest keys spell, and held are those of them not yet handed on.
	seen string
	held []tea.KeyMsg
	// inColour is true from the opening to the answer's end.
	inColour bool
	colour   string
	// turn counts the keys, so that a [Pause] after an earlier one is ignored.
	turn int
}

// Pause says that no key has followed those that were held back.
type Pause struct{ turn int }

// Ask asks for the background colour. The answer, if any, comes in with the keys.
func (r *Replies) Ask(out io.Writer) {
	if os.Getenv("TERM") != "linux" { // the Linux console would print the question
		_, _ = io.WriteString(out, "\x1b]11;?\x07")
		_, r.awaited = out.(*os.File)
	}
}

// Filter takes a key, and returns those that are the user's own. When an answer ends, it calls onAnswer.
// If it holds keys back, the command sends a [Pause], for [Replies.Release].
func (r *Replies) Filter(key tea.KeyMsg, onAnswer func(dark bool)) (keys []tea.KeyMsg, pause tea.Cmd) {
	r.turn++
	if r.seen == "" && !r.inColour && !strings.ContainsAny(spell(key), "\x1b]") {
		return []tea.KeyMsg{key}, nil
	}
	for _, single := range split(key) {
		if !r.inColour || !r.takeColour(spell(single), onAnswer) {
			keys = append(keys, r.takeOpening(single)...)
		}
	}
	if !r.mayBeAnswer() {
		return append(keys, r.release()...), nil
	}
	wait, turn := 500*time.Millisecond, r.turn
	if r.seen == "\x1b" { // far more often the Esc key, which must feel prompt
		wait = 100 * time.Millisecond
	}
	return keys, tea.Tick(wait, func(time.Time) tea.Msg { return Pause{turn} })
}

// mayBeAnswer reports whether the held keys could be the start of an answer.
func (r *Replies) mayBeAnswer() bool {
	startsWithEscape := len(r.held) > 0 && r.seen[0] == '\x1b'
	if !startsWithEscape {
		return false
	}
	return r.awaited || r.held[0].Alt
}

// Release returns the keys that were held back until a pause. If they did begin an answer, its rest is still picked out.
func (r *Replies) Release(pause Pause) []tea.KeyMsg {
	if pause.turn != r.turn {
		return nil
	}
	return r.release()
}

func (r *Replies) release() []tea.KeyMsg {
	keys := r.held
	r.held = nil
	return keys
}

// takeOpening holds a key that may be part of the opening, and returns the keys that have turned out not to be.
func (r *Replies) takeOpening(key tea.KeyMsg) (keys []tea.KeyMsg) {
	begins := func(text string) bool {
		return text != "" && strings.HasPrefix(opening, strings.TrimPrefix(text, "\x1b"))
	}
	text := spell(key)
	if text == "" || !begins(r.seen+text) {
		if keys, r.seen = r.release(), ""; !begins(text) {
			return append(keys, key)
		}
	}
	r.seen, r.held = r.seen+text, append(r.held, key)
	if strings.HasSuffix(r.seen, opening) {
		r.seen, r.held, r.inColour, r.colour = "", nil, true, ""
	}
	return keys
}

// takeColour reports whether text belongs to the answer. What does not was typed while the answer was coming.
func (r *Replies) takeColour(text string, onAnswer func(dark bool)) bool {
	switch {
	case text == "\a" || text == "\x1b\\" || text == `\` || text == "\u009c":
		if _, channels, ok := strings.Cut(r.colour, ":"); ok {
			onAnswer(brightness(channels) < 0.5)
		}
		*r = Replies{turn: r.turn}
	case text != "" && colourSoFar.MatchString(r.colour+text):
		r.colour += text
	default:
		return false
	}
	return true
}

// split undoes Bubble Tea's joining of keys that arrive together.
func split(key tea.KeyMsg) (keys []tea.KeyMsg) {
	if key.Type == tea.KeyEsc && key.Alt {
		return []tea.KeyMsg{{Type: tea.KeyEsc}, {Type: tea.KeyEsc}}
	}
	if key.Type != tea.KeyRunes || key.Paste || key.Alt {
		return []tea.KeyMsg{key}
	}
	for _, r := range key.Runes {
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	return keys
}

// spell returns the bytes that were read as a key, or "" for a key that no answer holds.
func spell(key tea.KeyMsg) string {
	switch {
	case key.Paste:
		return ""
	case key.Type == tea.KeyEsc:
		return "\x1b"
	case key.Type == tea.KeyCtrlG:
		return "\a"
	case key.Type != tea.KeyRunes:
		return ""
	case key.Alt:
		return "\x1b" + string(key.Runes)
	}
	return string(key.Runes)
}
