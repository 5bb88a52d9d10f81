package forge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"ripple/internal/data/finding"
)

// A real Gitea is driven from cmd/ripple. These are the cases that it cannot show.

func TestAGiteaTokenGoesOnlyToItsHost(t *testing.T) {
	t.Setenv("PATH", "")
	for _, c := range []struct{ settings, address, want string }{
		{"GITEA_TOKEN=a", "https://codeberg.org/o/r/pulls/1", ""},
		{"GITEA_TOKEN=a", "http://127.0.0.1:3000/o/r/pulls/1", ""},
		{"GITEA_TOKEN=a GITEA_HOST=git.example.com", "https://git.example.com/o/r/pulls/1/files", "Bearer a"},
		{"GITEA_TOKEN=a GITEA_HOST=git.example.com", "https://gitea.example.com/o/r/pulls/1", ""},
		{"GITEA_TOKEN=a GITEA_HOST=git.example.com", "https://git.example.com:8443/o/r/pulls/1", ""},
		{"GITEA_TOKEN=a FORGEJO_HOST=codeberg.org", "https://codeberg.org/o/r/pulls/1", ""},
		{"GITEA_TOKEN=a FORGEJO_TOKEN=b FORGEJO_HOST=codeberg.org", "https://codeberg.org/o/r/pulls/1", "Bearer b"},
		{"GH_TOKEN=a GITLAB_TOKEN=b", "https://codeberg.org/o/r/pulls/1", ""},
	} {
		env := envOf(strings.Fields(c.settings)...)
		p, _, err := env.ParseRequest(c.address)
		if got := env.credential(t.Context(), p).value; err != nil || p.Kind != Gitea || got != c.want {
			t.Errorf("%v: got %q for %v, %v", c, got, p, err)
		}
	}
}

func TestOnlyALocalRemoteIsIdentifiedByItsToken(t *testing.T) {
	env := envOf("GITEA_TOKEN=a")
	for _, c := range []struct {
		remote      string
		guess, want Kind
	}{
		{"http://127.0.0.1:3000/o/r.git", GitHub, Gitea}, {"http://127.0.0.1:3000/o/r.git", "", Gitea},
		{"http://127.0.0.1:3000/o/r.git", GitLab, GitLab}, {"https://git.example.com/o/r.git", "", ""},
	} {
		if p, _ := env.ParseRemote(c.remote); env.Identify(p, c.guess).Kind != c.want {
			t.Errorf("%v: got %q", c, env.Identify(p, c.guess).Kind)
		}
	}
}

func TestALaterGiteaRepliesAndResolvesItself(t *testing.T) {
	for version, canResolve := range map[string]bool{"1.25.5": false, "15.0.0+gitea-1.22.0": false, "1.26.0": true, "development": true} {
		var writes []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				writes = append(writes, r.URL.Path)
			}
			fmt.Fprintf(w, `{"version": %q}`, version)
		}))
		g, thread := newGitea(server.Client(), server.URL+"/", "o/r"), Thread{File: "a.go", first: 9}
		replied, resolved := g.reply(t.Context(), Request{Number: 1}, thread, finding.Reply{Text: "x"}), g.resolve(t.Context(), Request{}, thread)
		if g.canResolve(t.Context()) != canResolve || !slices.Equal(writes, []string{"/repos/o/r/pulls/1/comments/9/replies", "/repos/o/r/pulls/comments/9/resolve"}) {
			t.Errorf("%s: wrote %v: %v, %v", version, writes, replied, resolved)
		}
		server.Close()
	}
}

func TestOtherCodeAtTheSameNumberIsAnotherThread(t *testing.T) {
	at := func(id int64, head, hunk string) giteaComment {
		return giteaComment{ID: id, Path: "a.go", NewLine: 2, head: head, Hunk: "@@ -1 +1,2 @@\n keep\n" + hunk}
	}
	resolved := at(1, "old", "+first")
	resolved.Resolver = &giteaUser{"ada"}
	threads := giteaThreads(Request{HeadCommit: "new"}, []giteaComment{resolved, at(2, "new", "+first"), at(3, "new", "+second")})
	if len(threads) != 2 || len(threads[0].Comments) != 2 || !threads[0].Resolved || threads[0].Earlier == nil || threads[1].Earlier != nil {
		t.Errorf("got %+v", threads)
	}
}
