// Package secret finds what must not leave the machine: secrets in text, and files that exist to hold them.
//
// Invariant: redaction keeps every line break, so line numbers mean the same before and after.
package secret

import (
	"path"
	"slices"
	"strings"
)

// Mark stands in for a secret.
const Mark = "[REDACTED]"

// IsSecretFile reports whether a path names an environment file, a key or a store of credentials.
func IsSecretFile(file string) bool {
	file = strings.ToLower(file)
	name := path.Base(file)
	for _, glob := range []string{
		".env", ".env.*", ".env_*", ".env-*", "*.env", "*.env.local", ".envrc", ".flaskenv", ".dev.vars",
		"*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.gpg", "*.keytab",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_*_sk",
		".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", "kubeconfig",
		"credentials", "credentials.json", "client_secret*.json", "service[-_]account*.json",
		"secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml", "*.tfvars", "*.tfstate", "*.tfstate.backup",
	} {
		if matched, _ := path.Match(glob, name); matched {
			return true
		}
	}
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool {
		return dir == ".ssh" || dir == ".gnupg" || dir == ".aws" || dir == ".env"
	})
}

type span struct{ start, end int }

// Redact replaces each secret in text with [Mark]. A secret is known by its look, as a GitHub token is, or by its place,
// as a password is. file is the text's path, or "" for prose.
func Redact(file, text string) string {
	lower := lowerASCII(text)
	found := document{text, lower, syntaxOf(file)}.passwords()
	for _, r := range rules() {
		if windows := r.windows(lower); len(windows) > 0 && (r.Path == "" || pattern(r.Path).MatchString(file)) {
			for _, window := range windows {
				found = r.find(found, text, window)
			}
		}
	}
	var out strings.Builder
	at := 0
	for _, s := range merge(found) {
		out.WriteString(text[at:s.start])
		out.WriteString(Mark + strings.Repeat("\n"+Mark, strings.Count(text[s.start:s.end], "\n")))
		at = s.end
	}
	return out.String() + text[at:]
}

// windows returns the stretches in which the rule is worth trying.
func (r rule) windows(lower string) []span {
	windows := linesWith(lower, r.Keywords)
	if len(windows) > 0 && r.spansLines() {
		return []span{{0, len(lower)}}
	}
	return windows
}

// linesWith returns each line that holds a keyword, with the line after it.
func linesWith(lower string, keywords []string) []span {
	var windows []span
	for _, keyword := range keywords {
		for at := 0; ; {
			i := strings.Index(lower[at:], keyword)
			if i < 0 {
				break
			}
			start := strings.LastIndexByte(lower[:at+i], '\n') + 1
			at = lineEnd(lower, at+i)
			windows = append(windows, span{start, lineEnd(lower, at)})
		}
	}
	return merge(windows)
}

// lineEnd returns the offset just past the line that holds offset at.
func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

func (r rule) find(found []span, text string, window span) []span {
	part := text[window.start:window.end]
	for _, m := range pattern(r.Regex).FindAllStringSubmatchIndex(part, -1) {
		s := r.secretIn(m)
		quoted := s.start > 0 && strings.ContainsRune("\"'`", rune(part[s.start-1]))
		name := max(m[0]-reachBack, 0)
		name += strings.LastIndexAny(part[name:m[0]], " \t\n\"'(") + 1
		if secret := part[s.start:s.end]; secret != Mark && !r.excuses(secret, part[name:m[1]], quoted) {
			found = append(found, span{window.start + s.start, window.start + s.end})
		}
	}
	return found
}

// secretIn picks the secret out of a match as gitleaks does: the named group, else the first, else all of it.
func (r rule) secretIn(match []int) span {
	for group := max(r.SecretGroup, 1); 2*group < len(match); group++ {
		if match[2*group+1] > match[2*group] {
			return span{match[2*group], match[2*group+1]}
		}
	}
	return span{match[0], match[1]}
}

func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var merged []span
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.start <= merged[last].end {
			merged[last].end = max(merged[last].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
