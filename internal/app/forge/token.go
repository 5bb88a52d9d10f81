package forge

import (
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

func newSite(setting string, tokens ...string) site {
	s := site{address: strings.ToLower(strings.TrimRight(setting, "/")), tokens: tokens}
	if s.bare = !strings.Contains(s.address, "://"); s.bare {
		s.address = "https://" + s.address
	}
	return s
}

// sites lists the known servers of all forges.
func (e Env) sites() (sites []site) {
	for _, known := range profiles {
		for _, s := range known.sites(e) {
			s.kind = known.kind
			sites = append(sites, s)
		}
	}
	return sites
}

// tokenVariables lists the variables whose tokens belong to a project's host.
func (e Env) tokenVariables(p Project) []string {
	if p.Kind == "" {
		return nil
	}
	var tied []string
	for _, s := range p.profile().sites(e) {
		if hostOf(s.address) == p.Host() {
			tied = append(tied, s.tokens...)
		}
	}
	return p.profile().tokens(e, p, tied)
}

// credential is the header that carries a token.
type credential struct{ header, value string }

// credential finds the token for a project's host. Its value is empty if there is none.
func (e Env) credential(ctx context.Context, p Project) credential {
	token := e.first(e.tokenVariables(p)...)
	if token == "" {
		token = p.profile().login(ctx, p)
	}
	if token != "" {
		return credential{"Authorization", "Bearer " + token}
	}
	if jobToken := p.profile().jobToken; jobToken != nil {
		return jobToken(e, p)
	}
	return credential{}
}

// askTool returns what gh or glab prints, or "" if it fails.
// Both would answer with a variable's token for any host at all, so they do not get to see those.
func askTool(ctx context.Context, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	tool := exec.CommandContext(ctx, program, args...)
	tool.WaitDelay = time.Second
	tool.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasSuffix(strings.ToUpper(name), "_TOKEN")
	})
	out, err := tool.Output()
	if err != nil {
		return ""
	}
	return string(out)
}

func oneWord(output string) string {
	if words := strings.Fields(output); len(words) == 1 {
		return words[0]
	}
	return ""
}

// NoTokenError says that no token belongs to a project's host.
type NoTokenError struct{ Project Project }

func (e NoTokenError) Error() string {
	p := e.Project
	remedy := p.profile().remedy(p.Host())
	if isGuess := p.profile() == &gitHubProfile && !gitHubProfile.hosts(p.Host()); isGuess {
		remedy += "; if it is not GitHub, set GITEA_TOKEN and GITEA_HOST, or GITLAB_TOKEN and GITLAB_HOST"
	}
	return fmt.Sprintf("no token for %s; %s", p.Host(), remedy)
}

// api returns the address of a project's REST API, with a final slash.
func (e Env) api(p Project) string { return p.profile().api(e, p) + "/" }
