// Package forge talks to GitHub, GitLab, Gitea and Forgejo: it lists requests, reads one with its threads, and posts a review.
//
// Invariant: a token goes only to the host that the user's own settings tie it to, never to one that a pasted
// address or a redirect names. Nothing is posted before what is already there has been read.
package forge

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/kevinburke/ssh_config"

	"ripple/internal/app/export"
)

// Kind is a type of forge. It is "" where the host does not tell.
type Kind = export.Dialect

// The types of forge.
const (
	GitHub = export.GitHub
	GitLab = export.GitLab
	Gitea  = export.Gitea
)

// Project is a repository on a forge.
type Project struct {
	Kind Kind
	// Site is the forge's own address, such as "https://github.com", with no final slash.
	Site string
	// Path is "owner/name", with any subgroups.
	Path string
	// pasted is true for a project that only an address named, and none of the user's remotes.
	pasted bool
}

// Host returns the forge's host, with its port if it has one.
func (p Project) Host() string { return hostOf(p.Site) }

// Address returns the project's web address, which git can also fetch from.
func (p Project) Address() string { return p.Site + "/" + export.EscapePath(p.Path) }

// Same reports whether both name one project.
func (p Project) Same(other Project) bool {
	return p.Host() == other.Host() && strings.EqualFold(p.Path, other.Path)
}

// Ref returns the ref that holds a request's head. It is in this project even when the request is from a fork.
func (p Project) Ref(number int) string { return fmt.Sprintf(p.profile().ref, number) }

// Name returns a request's name as its forge writes it.
func (p Project) Name(number int) string { return fmt.Sprintf(p.profile().name, p.Path, number) }

// RequestAddress returns a request's web address.
func (p Project) RequestAddress(number int) string {
	return fmt.Sprintf("%s/%s/%d", p.Address(), p.profile().requestPage, number)
}

// LineAddress returns the web address of a line at a commit, or of the file for line 0.
func (p Project) LineAddress(commit, file string, line int) string {
	address := p.Address() + p.profile().filePage + commit + "/" + export.EscapePath(file)
	if line > 0 {
		address += "#L" + strconv.Itoa(line)
	}
	return address
}

// ParseRequest reads the web address of a pull or merge request, or of any of its tabs.
func (e Env) ParseRequest(address string) (p Project, number int, err error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err == nil && u.Host != "" {
		parts := strings.Split(strings.Trim(u.Path, "/"), "/")
		for i := len(parts) - 2; i >= 2; i-- {
			kind := kindWhere(func(known *profile) bool { return known.requestPage == parts[i] })
			digits, _, _ := strings.Cut(parts[i+1], ".") // as in 12.diff
			if number, _ = strconv.Atoi(digits); kind != "" && number > 0 && !slices.Contains(parts, "..") {
				p = e.project(u, strings.TrimSuffix(strings.Join(parts[:i], "/"), "/-"))
				p.Kind, p.pasted = kind, true
				return p, number, nil
			}
		}
	}
	return Project{}, 0, fmt.Errorf("that address names no request; it should end like %s, %s or %s", "/pull/12", "/pulls/12", "/-/merge_requests/12")
}

// ParseRemote reads the address of a git remote. It is false for one on no host, such as a folder.
func (e Env) ParseRemote(address string) (Project, bool) {
	if host, path, ok := strings.Cut(address, ":"); ok && len(host) > 1 && !strings.ContainsAny(host, `/\`) && !strings.HasPrefix(path, "//") {
		address = "ssh://" + host + "/" + path
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return Project{}, false
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		u.Host = e.webHost(u.Hostname())
	}
	p := e.project(u, strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"))
	if !strings.Contains(p.Path, "/") {
		return Project{}, false
	}
	return p, true
}

// webHost returns the web host that goes with an SSH host, which may be an alias in the user's SSH settings.
func (e Env) webHost(host string) string {
	known := func(name string) string {
		name = strings.ToLower(name)
		for _, s := range e.sites() {
			if own := hostnameOf(s.address); name == own || name == "ssh."+own || name == "altssh."+own {
				return hostOf(s.address)
			}
		}
		return ""
	}
	if web := known(host); web != "" {
		return web
	}
	if web := known(ssh_config.Get(host, "HostName")); web != "" {
		return web
	}
	return host
}

// project names the project at path on u's host. Plain HTTP is kept only on loopback, or where a setting asks for it.
func (e Env) project(u *url.URL, path string) Project {
	host := strings.TrimSuffix(strings.ToLower(u.Host), ":443")
	if host == "www."+gitHubCom || host == "www."+gitLabCom {
		host = strings.TrimPrefix(host, "www.")
	}
	p := Project{Site: "https://" + host, Path: path}
	if u.Scheme == "http" && isLoopback(p.Site) {
		p.Site = "http://" + host
	}
	for _, s := range e.sites() {
		if hostOf(s.address) == host {
			if p.Kind = s.kind; !s.bare {
				p.Site = s.address
			}
			_, folder, _ := strings.Cut(s.address, host+"/") // GitLab can be served from a folder
			p.Path = strings.TrimPrefix(path, folder+"/")
			return p
		}
	}
	p.Kind = kindWhere(func(known *profile) bool { return known.hosts(host) })
	return p
}

// isLocalRemote reports whether one of the user's remotes is on this machine, such as a tunnel. A token that goes there goes nowhere else.
func (p Project) isLocalRemote() bool { return !p.pasted && isLoopback(p.Site) }

// ownAPI returns the address of an API that a CI job names, if it or the job's server is the project's, and otherwise "".
func (p Project) ownAPI(api, server string) string {
	if hostOf(server) == p.Host() || hostOf(api) == p.Host() {
		return strings.TrimRight(api, "/")
	}
	return ""
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(u.Host), ":443")
}

func hostnameOf(address string) string { return (&url.URL{Host: hostOf(address)}).Hostname() }

func isLoopback(address string) bool {
	name := hostnameOf(address)
	return name == "localhost" || net.ParseIP(name).IsLoopback()
}
