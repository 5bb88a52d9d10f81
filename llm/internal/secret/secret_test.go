package secret

import (
	"strings"
	"testing"
)

// The samples are made up, and are put together here so that no scanner mistakes this file for a leak.
const noise = "q7Zk2Lm9Xw4Rb8Tn3Vc6Hy1Jd5Fs0GpAeUiO"

func TestEveryRuleCompiles(t *testing.T) {
	if len(rules()) < 200 {
		t.Fatalf("only %d rules", len(rules()))
	}
	for _, r := range rules() {
		pattern(r.Regex)
		pattern(r.Path)
		for _, list := range r.Allowlists {
			for _, re := range list.Regexes {
				pattern(re)
			}
		}
	}
}

func TestSecretsAreRedacted(t *testing.T) {
	pem := "-----BEGIN RSA " + "PRIVATE KEY-----\n"
	for _, c := range []struct{ file, before, secret, after string }{
		{"a.go", `token := "`, "ghp_" + noise, `" // gitleaks:allow`},
		{"a.go", `connect("`, "AKIA" + "IOSFODNN7EXAMPLE", `")`},
		{"a.go", `// use `, "sk-" + "proj-" + noise, ""},
		{"a.ts", `const t = '`, "npm_" + noise, `'`},
		{"a.ts", "const apiKey =\n  '", "test-" + noise, `'`},
		{"a.py", `PASSWORD: str = "`, "hunter22", `"`},
		{"a.py", `url = "postgres://app:`, "s3cret!", `@db/app"`},
		{"a.java", `header("Authorization", "Bearer `, noise, `");`},
		{"a.go", `awsSecretAccessKey = "`, noise[:20] + "/" + noise[17:], `"`},
		{"vendor/x/app.yml", "db:\n  password: ", "hunter22", "\n"},
		{"a.go", "const k = `" + pem, noise + noise + "\n" + noise, "\n-----END RSA PRIVATE KEY-----`"},
		{"a.txt", pem, noise + "\n" + noise, ""},
	} {
		text := "İ first\n" + c.before + c.secret + c.after
		got := Redact(c.file, text)
		if strings.Contains(got, c.secret[len(c.secret)-7:]) || !strings.HasPrefix(got, "İ first\n") ||
			strings.Count(got, "\n") != strings.Count(text, "\n") || Redact(c.file, got) != got {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestCodeStays(t *testing.T) {
	for _, code := range []string{
		`password := r.FormValue("password")`, `key = base64.StdEncoding`, `token, err := auth.ParseToken(header)`,
		`const cacheKey = "content-type-options"`, `secret: string`, `url := "https://example.com:8080/a@b"`,
		`dsn := fmt.Sprintf("postgres://%s:%s@%s", user, password, host)`, `apiKey: "${API_KEY}"`, `// see task-list-item-checkbox`,
	} {
		if got := Redact("a.go", code); got != code {
			t.Errorf("%q became %q", code, got)
		}
	}
}

func TestSecretFiles(t *testing.T) {
	for file, want := range map[string]bool{
		".env": true, "api/.env.production": true, "prod.env": true, "TLS/Server.KEY": true, "deploy/id_ed25519": true, "home/.ssh/config": true,
		"env.go": false, "keys.go": false, ".environment.md": false, "id_rsa.pub": false, "src/credentials.ts": false,
	} {
		if IsSecretFile(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

func BenchmarkRedact(b *testing.B) {
	text := strings.Repeat("func (c *Context) Get(key string) (value any, exists bool) {\n\tc.mu.RLock()\n\treturn\n}\n\n", 500)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Redact("a.go", text)
	}
}
