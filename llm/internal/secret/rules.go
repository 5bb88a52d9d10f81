package secret

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// rule is one kind of secret, in the form of gitleaks' configuration.
type rule struct {
	ID          string
	Regex, Path string
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []struct {
		RegexTarget               string
		Regexes, Stopwords, Paths []string
	}
}

// ownRules find, by their look, what a scanner leaves out for fear of false alarms. A needless redaction costs little here.
const ownRules = `
[[rules]]
id = "private-key-block"
regex = '''-----BEGIN[ A-Z0-9_-]*PRIVATE KEY(?: BLOCK)?-----((?:[\s"'\x60+,#*/]|\\[nr])*[A-Za-z0-9+/]{16}(?:[\s"'\x60,#*A-Za-z0-9+/=]|\\[nr])*[A-Za-z0-9=])'''
keywords = ["-----begin"]
[[rules]]
id = "prefixed-key"
regex = '''\b((?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-)[\w-]{16,}|(?:AKIA|ASIA)[A-Z0-9]{16})'''
keywords = ["sk-", "k_live_", "k_test_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "akia", "asia"]
[[rules]]
id = "authorization"
regex = '''\b(?:Bearer|Basic) ([\w.~+/-]{20,}=*)'''
keywords = ["bearer ", "basic "]
entropy = 3.5
`

var (
	loadRules sync.Once
	allRules  []rule
	compiled  sync.Map // pattern → *regexp.Regexp
)

// rules returns gitleaks' rules and our own. Its global allowlist and its "gitleaks:allow" comments are
// not honoured: they say what need not be reported, not what may be sent.
func rules() []rule {
	loadRules.Do(func() {
		for _, source := range []string{gitleaks.DefaultConfig, ownRules} {
			var file struct{ Rules []rule }
			if err := toml.Unmarshal([]byte(source), &file); err != nil {
				panic(err) // both texts are built in, and a test reads them
			}
			allRules = append(allRules, file.Rules...)
		}
	})
	return allRules
}

// pattern compiles on first use: few of the hundreds of rules ever see their keyword.
func pattern(source string) *regexp.Regexp {
	if re, ok := compiled.Load(source); ok {
		return re.(*regexp.Regexp)
	}
	// This lead-in only widens the match to the whole variable name, and makes the search many times slower.
	re := regexp.MustCompile(strings.ReplaceAll(source, `[\w.-]{0,50}?`, ""))
	compiled.Store(source, re)
	return re
}

// spansLines reports whether a match can reach well beyond the line of its keyword.
func (r rule) spansLines() bool {
	return slices.ContainsFunc(r.Keywords, func(k string) bool { return k == "-----begin" || k == "curl" }) || strings.Contains(r.Regex, "(?s")
}

// excuses reports whether a match is more likely code than a secret. A quoted value of a known shape never is.
func (r rule) excuses(secret, match string, quoted bool) bool {
	if quoted && !strings.HasPrefix(r.ID, "generic") {
		return false
	}
	if entropy(secret) <= r.Entropy {
		return true
	}
	for _, list := range r.Allowlists {
		target := secret
		if list.RegexTarget != "" {
			target = match
		}
		if len(list.Paths) == 0 && slices.ContainsFunc(list.Regexes, func(re string) bool { return pattern(re).MatchString(target) }) {
			return true
		}
		if lower := strings.ToLower(secret); !quoted && slices.ContainsFunc(list.Stopwords, func(word string) bool { return strings.Contains(lower, word) }) {
			return true
		}
	}
	return false
}

// entropy returns Shannon's entropy of s, in bits a byte.
func entropy(s string) float64 {
	var counts [256]float64
	for i := range len(s) {
		counts[s[i]]++
	}
	bits := 0.0
	for _, n := range counts {
		if p := n / float64(len(s)); n > 0 {
			bits -= p * math.Log2(p)
		}
	}
	return bits
}
