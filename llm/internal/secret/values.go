package secret

import (
	"regexp"
	"slices"
	"strings"
)

// reference matches a value that says where the secret comes from, or is something else.
var reference = regexp.MustCompile(strings.Join([]string{
	`\$\{\w[^}]*(?:\}|$)|\$\(\w|\{\{|#\{|<%|<\?`,                      // ${X}, $(cat x), {{ x }}, #{x}, <%= x %>
	`^\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_:.>$-]+|\d|[@*])[,;)\\]*$`,         // $DB_PASSWORD, $env:Password, $1; but not $ecret1
	`^%(?:[svqd]|\(\w+\)s|\w+%|env\()(?:$|[^\w])`,                     // %s, %(password)s, %PASSWORD%
	`^(?:\{[A-Za-z_.\[\]()'"]*\d?\}|\{\$.*\})(?:$|\W)`,                // {password}, {0}
	`^(?:<[\w .-]+>|\[[A-Za-z_ -]*\]|@[\w.]+@|[:@][a-z_A-Z]+)[,;)]*$`, // <password>, [REDACTED], @db.password@, :password
	`^\[REDACTED\]`,
	`^[!*&][A-Za-z_-]+(?: |$)`,                        // YAML's !Ref X and *alias
	`^[A-Za-z_.]+\((?:$|[^)]*\)[,;)]*$|["'])`,         // lookup(…), but not Str0ng(Pass)
	`^(?:\.{0,2}|~)/[\w.-]+(?:/[\w.-]*)+$|^https?://`, // /run/secrets/db; a URL's own password is another place
	`^(?:var|local|self|this|config|settings|secrets|process\.env|os\.environ)[.\[]`,
	`^[\^~]?\d{1,2}(?:\.\d{1,3}){1,2}$`, // a dependency: rpassword = "7.0"
	`^["'] *[+.]`,                       // "password='" + p + "'"
}, "|"))

var (
	// keywords are values that are types, switches or the next word of a sentence: "the --password flag".
	keywords = strings.Fields("true false null nil none undefined yes off string str text varchar number int bool boolean object function " +
		"required optional nullable read write inherit include omit same-origin bearer basic utf-8 utf8 base64 hex flag option argument and the")

	hasLetterOrDigit = regexp.MustCompile(`[\pL\d]`)
	// sentence matches a message: "Enter your password", "is required". "correct horse battery staple" is none.
	sentence = regexp.MustCompile(`[.:?…] *$|(?i:\b(?:passwords?|tokens?|secret|key|is|are|be|must|should|not|the|your|to|of|for|required|invalid)\b)`)
	// capitalised matches a label, such as "Mot de passe".
	capitalised = regexp.MustCompile(`^\p{Lu}\p{Ll}*,? \p{Ll}`)
	// variableName matches the name under which a secret is kept: DB_PASSWORD, db.password, X-Api-Key.
	variableName = regexp.MustCompile(`^(?:[A-Z]+(?:_[A-Z]+)+|[a-z]+(?:\.[A-Za-z_-]+)+|[Xx](?:-[A-Za-z]+)+)$`)
	// passwordLike matches letters mixed with digits, or with signs that names do not hold.
	passwordLike = regexp.MustCompile(`[A-Za-z].*\d|\d.*[A-Za-z]|[A-Za-z][!@#$%^&*]+[A-Za-z]`)
	// technical matches what is like that but is no password: sha256, text-gray-500, api/v1/users.
	technical = regexp.MustCompile(`^(?i:(?:sha|md|[hre]s|aes|utf|u?int|float|base|oauth|argon|pbkdf|[vp])-?\d+\w{0,2})[,;.)]*$|^[a-z:]+(?:-[a-z]+)*-\d{1,3}$|^[\w.:-]*(?:/[\w.:{}-]+){2,}/?$|^\w+[(\[]`)
)

// isSecret judges the value that stands in a place.
func isSecret(name, value string, level certainty) bool {
	const shortest, shortestInDoubt = 3, 6
	switch {
	case level == none || len(value) < shortest || !hasLetterOrDigit.MatchString(value):
		return false
	case reference.MatchString(value) || slices.Contains(keywords, strings.ToLower(strings.TrimRight(value, ",;"))):
		return false
	case level == maybe:
		return len(value) >= shortestInDoubt && !strings.ContainsFunc(value, isBlankOrNotASCII) && passwordLike.MatchString(value) && !technical.MatchString(value)
	case strings.Contains(value, " "):
		first, _, _ := strings.Cut(value, " ")
		isSetting := name == strings.ToUpper(name) || strings.Contains(strings.ToLower(name), "phrase")
		isMessage := sentence.MatchString(value) || !isSetting && capitalised.MatchString(value)
		return !isMessage || isSecret(name, first, maybe) // password = s3cret (for the shop)
	}
	return !repeatsName(name, value)
}

func isBlankOrNotASCII(r rune) bool { return r <= ' ' || r > '~' }

// repeatsName reports whether a value is a name itself: PASSWORD = "password", envPassword = "DB_PASSWORD".
func repeatsName(name, value string) bool {
	letters := strings.NewReplacer("_", "", "-", "")
	name = name[strings.LastIndexByte(name, '.')+1:]
	return strings.EqualFold(letters.Replace(name), letters.Replace(value)) || variableName.MatchString(value) && nameCertainty(value) != none
}
