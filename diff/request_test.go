package diff_test

import (
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"testing"

	"ripple/diff"
	"ripple/internal/testkit/testrepo"
)

// forge returns a repository whose request 7 adds the files one and two, and a clone made before that.
func forge(t *testing.T, cloneArgs ...string) (origin, clone *testrepo.Repo) {
	origin = testrepo.New(t)
	play(origin, "+start; +fork; +later")
	clone = origin.Clone(cloneArgs...)
	play(origin, "checkout --detach HEAD~; +one; branch lower; +two; update-ref refs/pull/7/head HEAD; checkout main; +latest")
	return origin, clone
}

func checkRequest(t *testing.T, r *testrepo.Repo, request diff.Request, want string) {
	t.Helper()
	request.Number, request.Ref, request.Remote = 7, "refs/pull/7/head", "origin"
	before := r.Git("for-each-ref") + r.Git("status", "--porcelain")
	c := load(t, r.Dir, diff.Target{Request: &request})
	listing(t, c.Head)
	equal(t, "files and key", summary(c)+" "+c.Key, want+" request/7")
	equal(t, "references and status", r.Git("for-each-ref")+r.Git("status", "--porcelain"), before)
}

func TestRequests(t *testing.T) {
	origin, r := forge(t)
	checkRequest(t, r, diff.Request{}, "added one, added two")
	checkRequest(t, r, diff.Request{BaseBranch: "lower"}, "added two")
	checkRequest(t, r, diff.Request{BaseBranch: "deleted"}, "added one, added two")
	play(origin, "merge --no-edit refs/pull/7/head; +after")
	checkRequest(t, r, diff.Request{}, "added one, added two")
	wantError(t, r.Dir, diff.Target{Request: &diff.Request{Number: 8, Ref: "refs/pull/8/head", Remote: "origin"}}, "origin has no request 8")

	known := diff.Request{BaseCommit: origin.Git("rev-parse", "lower"), HeadCommit: origin.Git("rev-parse", "refs/pull/7/head")}
	origin.Remove(".git")
	checkRequest(t, r, known, "added two")
	wantError(t, r.Dir, diff.Target{Request: &diff.Request{Number: 7, Ref: "refs/pull/7/head", Remote: "origin"}}, "cannot fetch from origin")
}

func TestRequestInAShallowClone(t *testing.T) {
	_, r := forge(t, "--depth=1")
	checkRequest(t, r, diff.Request{}, "added one, added two")
}

func TestRequestWithoutGit(t *testing.T) {
	origin, r := forge(t)
	git, err := exec.LookPath("git")
	must(t, err)
	server := httptest.NewServer(&cgi.Handler{Path: git, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + origin.Dir, "GIT_HTTP_EXPORT_ALL=1"}})
	defer server.Close()
	play(r, "remote set-url origin forge:.git; config url."+server.URL+"/.insteadOf forge:")
	hideGit(t)
	checkRequest(t, r, diff.Request{}, "added one, added two")
}

func TestTheTrunkIsTheTargetsTipAndNotTheForgesBase(t *testing.T) {
	origin, r := forge(t)
	request := diff.Request{
		Number: 7, Ref: "refs/pull/7/head", Remote: "origin",
		BaseBranch: "main", BaseCommit: origin.Git("rev-parse", "lower~"), HeadCommit: origin.Git("rev-parse", "refs/pull/7/head"),
	}
	for range 2 { // the second time, all that the forge names is here
		play(origin, "commit --allow-empty -m more")
		equal(t, "trunk", load(t, r.Dir, diff.Target{Request: &request}).TrunkCommit, origin.Git("rev-parse", "main"))
	}
	request.Closed = true
	equal(t, "trunk of a closed request", load(t, r.Dir, diff.Target{Request: &request}).TrunkCommit, "")
}

func TestAMergedRequestOpensAfterItsRefHasExpired(t *testing.T) {
	for _, merge := range []string{"merge --squash lower", "reset --hard refs/pull/7/head"} {
		origin, r := forge(t)
		known := diff.Request{BaseBranch: "main", BaseCommit: origin.Git("rev-parse", "lower~"), HeadCommit: origin.Git("rev-parse", "refs/pull/7/head")}
		play(origin, merge+"; +after; update-ref refs/keep-around/7 refs/pull/7/head; update-ref -d refs/pull/7/head")
		checkRequest(t, r, known, "added one, added two")
	}
}

func TestAStackedRequestIsKnownFromGitAlone(t *testing.T) {
	trialMerge := func(into string) string {
		return "checkout --detach " + into + "; merge --no-ff --no-edit refs/pull/7/head; update-ref refs/pull/7/merge HEAD; checkout main"
	}
	for steps, want := range map[string]string{
		"checkout lower; +three; " + trialMerge("lower"):           "added two",
		"update-ref refs/pull/6/head lower":                        "added two",
		"update-ref refs/pull/6/head lower; " + trialMerge("main"): "added one, added two",
		"update-ref refs/pull/6/head lower; branch -D lower":       "added one, added two",
	} {
		origin, r := forge(t)
		play(origin, steps)
		checkRequest(t, r, diff.Request{}, want)
	}
}
