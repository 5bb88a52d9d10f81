package forge

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"
)

// profiles lists the forges. To add one, write its [profile] and its [service].
// Gitea is first because its jobs set GITHUB_SERVER_URL too.
var profiles = []*profile{&giteaProfile, &gitHubProfile, &gitLabProfile}

// profile is what ripple knows of a type of forge before it sends anything.
type profile struct {
	kind Kind
	// ref and name are formats for the ref of a request's head, by its number, and for its name, by project and number.
	ref, name string
	// requestPage comes before a request's number in a web address, and filePage before a commit and a file's path.
	requestPage, filePage string
	// writeGap is the time that the forge asks for between writes.
	writeGap time.Duration
	// hosts reports whether a host's name alone shows that it runs this forge.
	hosts func(host string) bool
	// sites lists the servers that the user's settings name, and then the public one.
	sites func(e Env) []site
	// tokens returns the variables whose tokens belong to a project, given those that sites tie to its host.
	tokens func(e Env, p Project, tied []string) []string
	// login asks the forge's own program for the token that the user logged in to a project's host with. It may give "".
	login func(ctx context.Context, p Project) string
	// jobToken, if set, returns what a CI job may use when there is no other token.
	jobToken func(e Env, p Project) credential
	// remedy tells the user how to give a token for a host.
	remedy func(host string) string
	// api returns the address of a project's REST API.
	api     func(e Env, p Project) string
	connect func(web *http.Client, api, project string) (service, error)
}

// profile returns that of the project's forge. One that is not known is taken for GitHub, the commonest.
func (p Project) profile() *profile {
	for _, known := range profiles {
		if known.kind == p.Kind {
			return known
		}
	}
	return &gitHubProfile
}

// kindWhere returns the kind of the first forge that fits, or "".
func kindWhere(fits func(*profile) bool) Kind {
	if i := slices.IndexFunc(profiles, fits); i >= 0 {
		return profiles[i].kind
	}
	return ""
}

// Identify gives a kind to a project whose host does not tell it: that of the forge whose token belongs there, else guess,
// which may be "". A guess comes from --pr or --mr, so it yields only to a forge that numbers its requests in the same way.
func (e Env) Identify(p Project, guess Kind) Project {
	if p.Kind != "" {
		return p
	}
	as := func(kind Kind) Project { return Project{Kind: kind, Site: p.Site, Path: p.Path, pasted: p.pasted} }
	hasToken := func(kind Kind) bool { return e.first(e.tokenVariables(as(kind))...) != "" }
	if hasToken(guess) {
		return as(guess)
	}
	return as(cmp.Or(kindWhere(func(known *profile) bool {
		fitsGuess := guess == "" || known.ref == as(guess).profile().ref
		return fitsGuess && hasToken(known.kind)
	}), guess))
}
