package forge

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

const gitLabCom = "gitlab.com"

var gitLabProfile = profile{
	kind: GitLab, ref: "refs/merge-requests/%d/head", name: "%s!%d", requestPage: "merge_requests", filePage: "/-/blob/",
	hosts:    func(host string) bool { return strings.Contains(host, "gitlab") },
	sites:    gitLabSites,
	tokens:   gitLabTokens,
	login:    glabLogin,
	jobToken: gitLabJobToken,
	remedy:   gitLabRemedy,
	api:      gitLabAPI,
	connect:  func(web *http.Client, api, project string) (service, error) { return newGitLab(web, api, project) },
}

var gitLabVariables = []string{"GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN"}

func gitLabHost(e Env) string {
	return e.first("GITLAB_HOST", "GL_HOST", "GITLAB_URI", "CI_SERVER_URL")
}

func gitLabSites(e Env) []site {
	return []site{newSite(cmp.Or(gitLabHost(e), gitLabCom), gitLabVariables...), newSite(gitLabCom)}
}

func gitLabTokens(e Env, p Project, tied []string) []string {
	if p.isLocalRemote() && gitLabHost(e) == "" {
		return gitLabVariables
	}
	return tied
}

func gitLabJobToken(e Env, p Project) credential {
	if hostOf(e.first("CI_SERVER_URL")) != p.Host() {
		return credential{}
	}
	return credential{"Job-Token", e.first("CI_JOB_TOKEN")}
}

func gitLabRemedy(host string) string {
	variables := "GITLAB_TOKEN"
	if host != gitLabCom {
		variables += " and GITLAB_HOST=" + host
	}
	return "set " + variables + ", or run `glab auth login`"
}

func gitLabAPI(e Env, p Project) string {
	return cmp.Or(p.ownAPI(e.first("CI_API_V4_URL"), e.first("CI_SERVER_URL")), p.Site+"/api/v4")
}

// glabLogin prefers the helper, which renews a browser login when its two hours are over. Older versions lack it.
func glabLogin(ctx context.Context, p Project) string {
	answer := gjson.Parse(askTool(ctx, "glab", "auth", "credential-helper", "--repo", p.Address()))
	// The helper falls back on the user's default host, whose token must not go to this one.
	isForHost := hostOf(answer.Get("instance_url").Str) == p.Host()
	if token := answer.Get("token.token").Str; token != "" && isForHost && answer.Get("token.type").Str != "job-token" {
		return token
	}
	return oneWord(askTool(ctx, "glab", "config", "get", "token", "--host", p.Host()))
}
