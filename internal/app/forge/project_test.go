package forge

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// The tests here send nothing: they ask which token a request would carry.

func envOf(settings ...string) Env {
	values := map[string]string{}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

func TestParseRequest(t *testing.T) {
	env := envOf("GITLAB_HOST=https://corp.test/git/")
	for address, want := range map[string]string{
		"https://github.com/a/b/pull/12":                         "github https://github.com a/b 12",
		"http://WWW.GitHub.com/a/b/pull/12/files?w=1#r3":         "github https://github.com a/b 12",
		"https://code.test:8443/pull/pull/pull/3.diff":           "github https://code.test:8443 pull/pull 3",
		"https://gitlab.com/a/b/c/-/merge_requests/5/diffs#note": "gitlab https://gitlab.com a/b/c 5",
		"https://corp.test/git/a/b/merge_requests/5/":            "gitlab https://corp.test/git a/b 5",
		"https://github.com/a/b/issues/12":                       "",
		"https://github.com/a/b/pull/0":                          "",
		"https://github.com/a/../pull/1":                         "",
	} {
		got := ""
		if p, number, err := env.ParseRequest(address); err == nil {
			got = fmt.Sprint(p.Kind, " ", p.Site, " ", p.Path, " ", number)
		}
		if got != want {
			t.Errorf("%q is %q, want %q", address, got, want)
		}
	}
}

func TestParseRemote(t *testing.T) {
	for address, want := range map[string]string{
		"git@github.com:a/b.git":                "https://github.com/a/b",
		"ssh://git@ssh.github.com:443/a/b":      "https://github.com/a/b",
		"https://me:secret@gitlab.com/a/b/c/":   "https://gitlab.com/a/b/c",
		"ssh://git@corp.test:2222/a/b.git":      "https://corp.test:8443/a/b",
		"http://127.0.0.1:3000/a/b.git":         "http://127.0.0.1:3000/a/b",
		"http://plain.test/a/b.git":             "https://plain.test/a/b",
		"/srv/a/b.git":                          "",
		`C:\repos\a/b`:                          "",
		"file:///srv/a/b":                       "",
		"../folder:with/a/colon":                "",
		"https://example.test/no-owner-in-path": "",
	} {
		got := ""
		if p, ok := envOf("GITLAB_HOST=https://corp.test:8443").ParseRemote(address); ok {
			got = p.Address()
		}
		if got != want {
			t.Errorf("%q is %q, want %q", address, got, want)
		}
	}
}

func TestATokenBelongsToOneHost(t *testing.T) {
	t.Setenv("PATH", "")
	const tokens = "GITHUB_TOKEN=hub GH_ENTERPRISE_TOKEN=enterprise GITLAB_TOKEN=lab "
	for _, test := range []struct{ settings, address, want string }{
		{"", "https://github.com/a/b/pull/1", "hub to https://api.github.com/"},
		{"", "https://github.com/a/b/-/merge_requests/1", ""},
		{"", "https://github.com.other.test/a/b/pull/1", ""},
		{"", "https://github.com@other.test/a/b/pull/1", ""},
		{"", "https://github.com:8443/a/b/pull/1", ""},
		{"", "http://127.0.0.1:1/a/b/pull/1", ""},
		{"", "https://other.ghe.com/a/b/pull/1", ""},
		{"", "git@corp.ghe.com:a/b", "hub to https://api.corp.ghe.com/"},
		{"", "git@github.corp.test:a/b", ""},
		{"GH_HOST=corp.test", "http://corp.test/a/b/pull/1", "enterprise to https://corp.test/api/v3/"},
		{"GH_HOST=corp.test", "https://other.test/a/b/pull/1", ""},
		{"GITHUB_SERVER_URL=https://corp.test", "https://corp.test/a/b", "hub to https://corp.test/api/v3/"},
		{"GITHUB_SERVER_URL=https://corp.test", "https://github.com/a/b/pull/1", ""},
		{"", "https://gitlab.com/a/b/-/merge_requests/1", "lab to https://gitlab.com/api/v4/"},
		{"", "git@gitlab.other.test:a/b", ""},
		{"GITLAB_HOST=corp.test", "git@corp.test:a/b", "lab to https://corp.test/api/v4/"},
		{"GITLAB_HOST=corp.test", "https://gitlab.com/a/b/-/merge_requests/1", ""},
		{"GITLAB_TOKEN= CI_JOB_TOKEN=job CI_SERVER_URL=https://corp.test", "git@corp.test:a/b", "job to https://corp.test/api/v4/"},
		{"GITLAB_TOKEN= CI_JOB_TOKEN=job CI_SERVER_URL=https://corp.test", "git@gitlab.com:a/b", ""},
	} {
		env := envOf(strings.Fields(tokens + test.settings)...)
		p, _, err := env.ParseRequest(test.address)
		if err != nil {
			p, _ = env.ParseRemote(test.address)
		}
		got := strings.TrimPrefix(env.credential(t.Context(), p).value, "Bearer ")
		if got != "" {
			got += " to " + env.api(p)
		}
		if got != test.want {
			t.Errorf("%s with %q: got %q, want %q", test.address, test.settings, got, test.want)
		}
	}
}

func TestGhAndGlabAreAskedForTheirLoginOnly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins are shell scripts")
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("GH_ENTERPRISE_TOKEN", "for-another-host")
	for kind, tool := range map[Kind]string{GitHub: "gh", GitLab: "glab"} {
		script := "#!/bin/sh\nfor host; do :; done\necho ${GH_ENTERPRISE_TOKEN:-" + tool + "@$host}\n"
		if err := os.WriteFile(filepath.Join(dir, tool), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
		if got := envOf().credential(t.Context(), Project{Kind: kind, Site: "https://corp.test"}).value; got != "Bearer "+tool+"@corp.test" {
			t.Errorf("%s gave %q", tool, got)
		}
	}
}

func TestGlabRenewsItsLogin(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	const script = `#!/bin/sh
[ "$2" = credential-helper ] || { echo stale; exit; }
echo '{"type":"success","instance_url":"https://corp.test","token":{"type":"oauth2","token":"fresh"}}'
`
	if err := os.WriteFile(filepath.Join(dir, "glab"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	for site, want := range map[string]string{"https://corp.test": "Bearer fresh", "https://other.test": "Bearer stale"} {
		if got := envOf().credential(t.Context(), Project{Kind: GitLab, Site: site, Path: "a/b"}).value; got != want {
			t.Errorf("%s got %q", site, got)
		}
	}
}
