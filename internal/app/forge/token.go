package forge

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// toolTimeout is how long gh or glab may take to name a token, which can mean unlocking a keyring.
const toolTimeout = 15 * time.Second

// Env reads an environment variable.
type Env func(name string) string

func (e Env) first(names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(e(name)); value != "" {
			return value
		}
	}
	return ""
}

// site is a forge that the user's settings name, with the variables whose tokens belong to it.
type site struct {
	kind    Kind
	address string
	// bare is true if the setting gave a host and no scheme.
	bare   bool
	tokens []string
}

// sites lists the known forges, those from settings first.
func (e Env) sites() []site {
	var sites []site
	add := func(kind Kind, setting string, tokens ...string) {
		if setting == "" {
			return
		}
		s := site{kind: kind, address: strings.ToLower(strings.TrimRight(setting, "/")), tokens: tokens}
		if s.bare = !strings.Contains(s.address, "://"); s.bare {
			s.address = "https://" + s.address
		}
		sites = append(sites, s)
	}
	if host := e.first("GH_HOST"); host != gitHubCom {
		add(GitHub, host, enterpriseTokens()...)
	}
	add(GitHub, e.first("GITHUB_SERVER_URL"), gitHubTokens()...) // a job's token is for the server that runs it
	if hostOf(cmp.Or(e.first("GITHUB_SERVER_URL"), "https://"+gitHubCom)) == gitHubCom {
		add(GitHub, gitHubCom, gitHubTokens()...)
	}
	add(GitLab, cmp.Or(e.gitLabHost(), gitLabCom), gitLabTokens()...)
	add(GitHub, gitHubCom)
	add(GitLab, gitLabCom)
	return sites
}

func (e Env) gitLabHost() string {
	return e.first("GITLAB_HOST", "GL_HOST", "GITLAB_URI", "CI_SERVER_URL")
}

func gitHubTokens() []string     { return []string{"GH_TOKEN", "GITHUB_TOKEN"} }
func enterpriseTokens() []string { return []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"} }
func gitLabTokens() []string     { return []string{"GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN"} }

// tokenVariables lists the variables whose tokens belong to a project's host.
func (e Env) tokenVariables(p Project) []string {
	var names []string
	for _, s := range e.sites() {
		if s.kind == p.Kind && hostOf(s.address) == p.Host() {
			names = append(names, s.tokens...)
		}
	}
	own := !p.pasted && isLoopback(p.Site) // a remote on this machine, such as a tunnel, takes nothing elsewhere
	switch {
	case p.Kind == GitHub && isTenant(p.Host()) && (!p.pasted || len(names) > 0):
		return gitHubTokens()
	case p.Kind == GitHub && own && e.first("GH_HOST") == "":
		return append(names, enterpriseTokens()...)
	case p.Kind == GitLab && own && e.gitLabHost() == "":
		return gitLabTokens()
	}
	return names
}

// credential is the header that carries a token.
type credential struct{ header, value string }

// credential finds the token for a project's host. It is zero if there is none.
func (e Env) credential(ctx context.Context, p Project) credential {
	token := e.first(e.tokenVariables(p)...)
	if token == "" {
		token = askTool(ctx, p)
	}
	if token != "" {
		return credential{"Authorization", "Bearer " + token}
	}
	if job := e.first("CI_JOB_TOKEN"); job != "" && p.Kind == GitLab && hostOf(e.first("CI_SERVER_URL")) == p.Host() {
		return credential{"Job-Token", job}
	}
	return credential{}
}

// askTool asks gh or glab for the token that the user logged in to the host with.
// Both would answer with a variable's token for any host at all, so they do not get to see those.
func askTool(ctx context.Context, p Project) string {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	tool := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", p.Host())
	if p.Kind == GitLab {
		tool = exec.CommandContext(ctx, "glab", "config", "get", "token", "--host", p.Host())
	}
	tool.WaitDelay = time.Second
	tool.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasSuffix(strings.ToUpper(name), "_TOKEN")
	})
	out, err := tool.Output()
	if words := strings.Fields(string(out)); err == nil && len(words) == 1 {
		return words[0]
	}
	return ""
}

// NoTokenError says that no token belongs to a project's host.
type NoTokenError struct{ Project Project }

func (e NoTokenError) Error() string {
	host := e.Project.Host()
	remedy := "set GH_TOKEN"
	switch {
	case host == gitLabCom:
		remedy = "set GITLAB_TOKEN"
	case e.Project.Kind == GitLab:
		remedy = "set GITLAB_TOKEN and GITLAB_HOST=" + host
	case isTenant(host):
		remedy += " and GH_HOST=" + host
	case host != gitHubCom:
		remedy = "set GH_ENTERPRISE_TOKEN and GH_HOST=" + host
	}
	tool := map[Kind]string{GitHub: "gh", GitLab: "glab"}[e.Project.Kind]
	return fmt.Sprintf("no token for %s; %s, or run `%s auth login`", host, remedy, tool)
}

// api returns the address of a project's REST API, with a final slash.
func (e Env) api(p Project) string {
	setting, server, usual := "GITHUB_API_URL", cmp.Or(e.first("GITHUB_SERVER_URL"), "https://"+gitHubCom), p.Site+"/api/v3"
	if p.Kind == GitLab {
		setting, server, usual = "CI_API_V4_URL", e.first("CI_SERVER_URL"), p.Site+"/api/v4"
	} else if p.Host() == gitHubCom || isTenant(p.Host()) {
		usual = "https://api." + p.Host()
	}
	if api := e.first(setting); api != "" && (hostOf(server) == p.Host() || hostOf(api) == p.Host()) {
		return strings.TrimRight(api, "/") + "/"
	}
	return usual + "/"
}
