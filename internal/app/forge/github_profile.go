package forge

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"
)

const gitHubCom = "github.com"

var gitHubProfile = profile{
	kind: GitHub, ref: "refs/pull/%d/head", name: "%s#%d", requestPage: "pull", filePage: "/blob/",
	writeGap: time.Second,
	hosts:    func(host string) bool { return strings.Contains(host, "github") || isTenant(host) },
	sites:    gitHubSites,
	tokens:   gitHubTokens,
	login:    ghLogin,
	remedy:   gitHubRemedy,
	api:      gitHubAPI,
	connect:  func(web *http.Client, api, project string) (service, error) { return newGitHub(web, api, project) },
}

var (
	gitHubVariables     = []string{"GH_TOKEN", "GITHUB_TOKEN"}
	enterpriseVariables = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
)

// isTenant reports whether host is one that GitHub runs for an enterprise.
func isTenant(host string) bool { return strings.HasSuffix(host, ".ghe.com") }

// actionsServer returns the server that runs the job, and outside a job the public one.
func actionsServer(e Env) string { return cmp.Or(e.first("GITHUB_SERVER_URL"), "https://"+gitHubCom) }

func gitHubSites(e Env) (sites []site) {
	if host := e.first("GH_HOST"); host != "" && host != gitHubCom {
		sites = append(sites, newSite(host, enterpriseVariables...))
	}
	// A job's token is for the server that runs it, so in a job on another server github.com gets none.
	return append(sites, newSite(actionsServer(e), gitHubVariables...), newSite(gitHubCom))
}

func gitHubTokens(e Env, p Project, tied []string) []string {
	trusted := !p.pasted || len(tied) > 0
	switch {
	case isTenant(p.Host()) && trusted:
		return gitHubVariables
	case p.isLocalRemote() && e.first("GH_HOST") == "":
		return append(tied, enterpriseVariables...)
	}
	return tied
}

func gitHubRemedy(host string) string {
	variables := "GH_TOKEN"
	if isTenant(host) {
		variables += " and GH_HOST=" + host
	} else if host != gitHubCom {
		variables = "GH_ENTERPRISE_TOKEN and GH_HOST=" + host
	}
	return "set " + variables + ", or run `gh auth login`"
}

func gitHubAPI(e Env, p Project) string {
	usual := p.Site + "/api/v3"
	if p.Host() == gitHubCom || isTenant(p.Host()) {
		usual = "https://api." + p.Host()
	}
	return cmp.Or(p.ownAPI(e.first("GITHUB_API_URL"), actionsServer(e)), usual)
}

func ghLogin(ctx context.Context, p Project) string {
	return oneWord(askTool(ctx, "gh", "auth", "token", "--hostname", p.Host()))
}
