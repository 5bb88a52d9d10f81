package secret

import (
	"regexp"
	"slices"
	"strings"
)

// certainty says how sure it is that a place holds a secret.
type certainty int

const (
	// none: passwordLength, bypass.
	none certainty = iota
	// maybe: resetPassword, token. The value counts only if it looks like a password.
	maybe
	// sure: DB_PASSWORD, apiKey. Any literal counts, a plain word too.
	sure
)

var (
	// stems are the parts of words at which a name is looked at.
	stems = []string{"pass", "pw", "secret", "token", "key", "credential", "auth", "salt"}

	// afterAcronym finds the gap between the words of DBPassword.
	afterAcronym = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	wordInName   = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	// passwordWord also takes words that were run together: PGPASSWORD, storepass.
	passwordWord = regexp.MustCompile(`(?:passw(?:or)?ds?|passphrase|passcode|pwd|secret)$|^(?:db|my|ssh|root|admin|user|bind|store|key|require|smtp|ftp|mail|sql|mysql|pg)?(?:pass|pw)$|^masterauth$`)
	// keyWords matches the last two words, so that apiKey is a secret and cacheKey is not.
	keyWords = regexp.MustCompile(`(?:secret|access|api|private|encryption|signing|master|account|app|auth|license|shared|jwt|nonce)(?:key|salt)$|(?:api|auth|access|refresh|bearer|bot|secret|private|admin|github|gitlab|slack|vault|npm)token$`)

	// qualifiers may follow the word that matters: DB_PASSWORD_PROD, SECRET_KEY_BASE.
	qualifiers = strings.Fields("prod production dev development test staging stage local live default fallback value val plain text plaintext clear " +
		"str string bytes raw old new b base hash confirm confirmation admin root db user master")
	// mentions start the name of something that is about a secret: errWrongPassword, showPassword, first_pass.
	mentions = strings.Fields("is has show hide toggle forgot forgotten reset change update invalid wrong incorrect bad missing empty no enter err error " +
		"msg message label title field column col param header type kind route path url use need needs allow ask prompt existing " +
		"first second last next single multi render compiler status result")
)

// nameCertainty says whether an identifier, a key or a flag names a secret.
func nameCertainty(name string) certainty {
	words := wordInName.FindAllString(afterAcronym.ReplaceAllString(name, "$1 $2"), -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	for len(words) > 1 && slices.Contains(qualifiers, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return none
	}
	last, lastTwo := words[len(words)-1], strings.Join(words[max(len(words)-2, 0):], "")
	switch {
	case passwordWord.MatchString(last) || keyWords.MatchString(lastTwo) || lastTwo == "password":
		// In spring.header.password only the last part counts.
		if first := wordInName.FindString(name[strings.LastIndexByte(name, '.')+1:]); slices.Contains(mentions, strings.ToLower(first)) {
			return maybe
		}
		return sure
	case last == "token" || last == "auth" || last == "credential" || last == "credentials":
		if len(words) > 1 && name == strings.ToUpper(name) && last != "auth" { // a variable such as DEPLOY_TOKEN
			return sure
		}
		return maybe
	case last == "secrets" || slices.ContainsFunc(words, isPassword): // PASSWORD_FOR_REPORTS, but also passwordHint
		return maybe
	}
	return none
}

func isPassword(word string) bool { return word == "password" || word == "passwd" }

// names returns the identifiers in a text that hold one of the stems, in order.
func names(lower string) []span {
	const longest = 100
	var found []span
	for _, stem := range stems {
		for at := 0; ; {
			i := strings.Index(lower[at:], stem)
			if i < 0 {
				break
			}
			s := span{at + i, at + i}
			for s.start > at && inName(lower[s.start-1]) {
				s.start--
			}
			for s.end < len(lower) && continuesName(lower[s.end:]) {
				s.end++
			}
			if at = s.end; s.end-s.start <= longest {
				found = append(found, s)
			}
		}
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	return slices.Compact(found)
}

// continuesName takes the dot in db.password.prod, but not the one in password.equals(…).
func continuesName(rest string) bool {
	if rest[0] != '.' {
		return inName(rest[0])
	}
	next := strings.TrimLeft(rest[1:], "abcdefghijklmnopqrstuvwxyz")
	return slices.Contains(qualifiers, rest[1:len(rest)-len(next)])
}

func inName(c byte) bool {
	return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.'
}
