package export

import "strings"

const (
	addressChar = `[\pL\pN_.~:/?#@!$&'*+,;=%-]`
	// address is a web address whose brackets pair.
	address     = `https?://` + hostAndPath
	hostAndPath = `[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)*(?::\d+)?(?:[/?#](?:` + addressChar + `|\(` + addressChar + `*\))*)?`
)

var (
	// kept is what must reach the reader as it was written: a link, or a name such as A.__init__ or pkg/__init__.py.
	kept = pattern(`\]\(` + address + `\)|<` + address + `>|(?:https?://|\bwww\.)` + hostAndPath + `|(?:[\w-]+[./]|\.)*\b__[a-zA-Z]\w*__\b(?:\.\w+)*`)
	// domainAddress is an address that every forge links to its end, unlike one on localhost or with a * in it.
	domainAddress = pattern(`^(https?://|www\.)[^/?#]+\.[a-z]{2,}(:\d+)?[/?#][\w.~:/?#@&=%+,;()!-]*[*']*$`)
	// operatorStars are those of a*b, 2**n, COUNT(*), src/*.go, java.util.*; and "*". Two such would pair up as emphasis.
	operatorStars = pattern(`[\pL\pN]\*+[\pL\pN(]|[/(]\*+[./),]|\.\*[;/"']|["']\*+["']`)
)

// escaper writes the lines of one text. It counts the square brackets that are open, since a forge links no bare
// address inside them.
type escaper struct{ openBrackets int }

func (e *escaper) countBrackets(s string) {
	for _, c := range s {
		if c == '[' {
			e.openBrackets++
		} else if c == ']' && e.openBrackets > 0 {
			e.openBrackets--
		}
	}
}

// plain makes text outside code spans harmless. Nothing is put inside a link, and names are not taken for emphasis.
func (e *escaper) plain(s string, afterSpan, beforeSpan bool) string {
	var out strings.Builder
	done := 0
	for _, at := range kept().FindAllStringIndex(s, -1) {
		before, match, after := s[:at[0]], s[at[0]:at[1]], s[at[1]:]
		if afterSpan && before == "" {
			before = "`"
		}
		if beforeSpan && after == "" {
			after = "`"
		}
		out.WriteString(escapeMarkup(s[done:at[0]]))
		e.countBrackets(s[done:at[1]])
		switch done = at[1]; {
		case match[0] == ']' || match[0] == '<':
			out.WriteString(match)
		case strings.Contains(match, "://") || strings.HasPrefix(match, "www."):
			out.WriteString(e.bareAddress(before, match))
			if strings.HasSuffix(match, "!") && strings.HasPrefix(after, "[") { // together they would start an image
				out.WriteString(" ")
			}
		default:
			out.WriteString(underscoredName(before, match, after))
		}
	}
	e.countBrackets(s[done:])
	return out.String() + escapeMarkup(s[done:])
}

// bareAddress leaves an address as it is where a forge links it. Elsewhere its @ could mention someone,
// so it is made a link outright.
func (e *escaper) bareAddress(before, address string) string {
	startsWord := strings.HasSuffix(" "+strings.TrimSuffix(before, "("), " ")
	linked := startsWord && e.openBrackets == 0 && domainAddress().MatchString(address)
	if linked || !strings.ContainsAny(address, "@&") {
		return address
	}
	if !strings.HasPrefix(address, "http") {
		return escapeMarkup(address)
	}
	trimmed := strings.TrimRight(address, ".,:;!?*'") // these end the sentence
	return "<" + trimmed + ">" + address[len(trimmed):]
}

// underscoredName writes a name such as __init__ as code, which keeps it whole for those who read the Markdown itself.
// Where a backtick might pair with another, its underscores are escaped instead.
func underscoredName(before, name, after string) string {
	if strings.Trim(lastWord(before), `("'`) != "" || strings.HasPrefix(after, "`") {
		return strings.ReplaceAll(name, "_", `\_`)
	}
	return "`" + name + "`"
}

// escapeMarkup escapes markup in text that holds no link and no code span.
func escapeMarkup(s string) string {
	var out strings.Builder
	done := 0
	for _, at := range inlineMarkup().FindAllStringIndex(s, -1) {
		out.WriteString(s[done:at[0]])
		markup := s[at[0]:at[1]]
		if markup != "@" || !continuesName(s[:at[0]]) {
			markup = defuse(markup)
		}
		out.WriteString(markup)
		done = at[1]
	}
	escaped := out.String() + s[done:]
	for range 2 { // in a*b*c the matches overlap
		escaped = operatorStars().ReplaceAllStringFunc(escaped, func(stars string) string { return strings.ReplaceAll(stars, "*", `\*`) })
	}
	return escaped
}

var nameBeforeAt = pattern(`^[("']?[\w.+-]*[a-zA-Z0-9]$`)

// continuesName reports whether an @ after some text is inside a word, as in ada@example.com or react@18, and so
// mentions no one. In www.x.test@all it would, since the link ends before it.
func continuesName(before string) bool {
	word := lastWord(before)
	return nameBeforeAt().MatchString(word) && !strings.Contains(strings.ToLower(word), "www.")
}

func lastWord(s string) string { return s[strings.LastIndexAny(s, " \t")+1:] }
