package forge

import (
	"context"
	"net/http"
	"strings"
)

// giteaProfile serves Forgejo too, which began as a fork of Gitea and keeps its API.
var giteaProfile = profile{
	kind: Gitea, ref: "refs/pull/%d/head", name: "%s#%d", requestPage: "pulls", filePage: "/src/commit/",
	hosts: func(host string) bool {
		return host == "codeberg.org" || strings.Contains(host, "gitea") || strings.Contains(host, "forgejo")
	},
	sites:   giteaSites,
	tokens:  giteaTokens,
	login:   func(context.Context, Project) string { return "" },
	remedy:  func(host string) string { return "set GITEA_TOKEN and GITEA_HOST=" + host },
	api:     func(_ Env, p Project) string { return p.Site + "/api/v1" },
	connect: func(web *http.Client, api, project string) (service, error) { return newGitea(web, api, project), nil },
}

// giteaSites has no public server: most are self-hosted, so a token with no host is likely to be for another one.
func giteaSites(e Env) (sites []site) {
	for _, prefix := range []string{"GITEA_", "FORGEJO_"} {
		if host := e.first(prefix+"HOST", prefix+"SERVER_URL"); host != "" {
			sites = append(sites, newSite(host, prefix+"TOKEN"))
		}
	}
	return sites
}

func giteaTokens(e Env, p Project, tied []string) []string {
	if p.isLocalRemote() && len(giteaSites(e)) == 0 {
		return []string{"GITEA_TOKEN", "FORGEJO_TOKEN"}
	}
	return tied
}
