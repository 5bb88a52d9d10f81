// Package parent works out which branch another was cut from.
//
// Invariant: a branch is a parent only if git's own records (the tracking branch, the reflogs) say so.
// Nearness in history is no evidence, as a backup or a remote copy is nearer than any parent.
package parent

import (
	"context"
	"slices"
	"strings"

	"ripple/diff/internal/gitdir"
	"ripple/diff/internal/store"
)

const (
	local  = "refs/heads/"
	remote = "refs/remotes/"
)

// Finder answers from one moment's references.
type Finder struct {
	Refs   *store.Refs
	Config gitdir.Config
	// Rebasing is true while a rebase is under way.
	Rebasing bool
}

// Remotes names the remotes: upstream, then origin, then the others.
func Remotes(config gitdir.Config) []string {
	names := config.Subsections("remote", "url")
	for _, first := range []string{"origin", "upstream"} {
		if i := slices.Index(names, first); i >= 0 {
			names = slices.Insert(slices.Delete(names, i, i+1), 0, first)
		}
	}
	return names
}

// Trunk returns the full name of the default branch, or "".
func (f Finder) Trunk() string {
	names := []string{remote + "upstream/HEAD", remote + "origin/HEAD"}
	remotes := append([]string{"upstream", "origin"}, Remotes(f.Config)...)
	for _, usual := range []string{"main", "master", "develop", "trunk"} {
		for _, r := range remotes {
			names = append(names, remote+r+"/"+usual)
		}
		names = append(names, local+usual)
	}
	for _, r := range remotes {
		names = append(names, remote+r+"/HEAD")
	}
	for _, name := range names {
		if f.Refs.ID(name) != "" {
			return f.Refs.Follow(name)
		}
	}
	return ""
}

// Candidates lists the branches that the records name as a local branch's parent, the most trusted first,
// and then the trunk. Branch may be "" for a detached HEAD.
func (f Finder) Candidates(ctx context.Context, branch string) []string {
	trunk := f.Trunk()
	var found []string
	if branch != "" && f.bareName(branch) != f.bareName(trunk) {
		found = f.recorded(ctx, branch)
	}
	if trunk != "" {
		found = append(found, trunk)
	}
	return found
}

func (f Finder) recorded(ctx context.Context, branch string) (found []string) {
	own, head := f.Refs.Log(ctx, branch), f.Refs.Log(ctx, "HEAD")
	names := formerNames(branch, own)
	add := func(ref string) {
		ref = f.Refs.Follow(ref)
		isBranch := strings.HasPrefix(ref, local) || strings.HasPrefix(ref, remote)
		if isBranch && f.Refs.ID(ref) != "" && !slices.Contains(found, ref) && !f.isCopy(ctx, ref, names, own) {
			found = append(found, ref)
		}
	}
	addWithUpstream := func(ref string) {
		add(ref)
		if upstream := f.Refs.Upstream(ref); slices.Contains(found, ref) && f.bareName(upstream) == f.bareName(ref) {
			add(upstream) // the local parent may be stale
		}
	}
	addWithUpstream(f.Refs.Upstream(branch))
	if onto := f.find(rebasedOnto(names, head, f.Rebasing), head); !madeOn(own, f.Refs.ID(onto)) { // else it is a backup
		addWithUpstream(onto)
	}
	addWithUpstream(f.find(createdFrom(names, own, head), head))
	return found
}

// find returns the branch that a log called name. It may since have been renamed, or be left only on a remote.
func (f Finder) find(name string, head []store.Move) string {
	name, _, _ = strings.Cut(strings.ReplaceAll(name, "^", "~"), "~")
	if name == "" || name == "HEAD" {
		return ""
	}
	if f.Refs.ID(local+name) != "" {
		return local + name
	}
	if full := f.Refs.Expand(name); full != "" {
		return full
	}
	for _, move := range head {
		if from, to, ok := renamed(move); ok && from == name {
			name = to
		}
	}
	for _, full := range []string{local + name, remote + "upstream/" + name, remote + "origin/" + name} {
		if f.Refs.ID(full) != "" {
			return full
		}
	}
	return ""
}

// bareName returns a branch's name without its remote.
func (f Finder) bareName(ref string) string {
	rest, isRemote := strings.CutPrefix(ref, remote)
	if !isRemote {
		return store.Shorten(ref)
	}
	_, name, _ := strings.Cut(rest, "/")
	return name
}

// isCopy reports whether ref is the branch itself, or its copy on a remote under the same name or another.
func (f Finder) isCopy(ctx context.Context, ref string, names []string, own []store.Move) bool {
	if strings.HasPrefix(ref, local) {
		return store.Shorten(ref) == names[0]
	}
	if f.bareName(ref) == names[0] {
		return true
	}
	if ref == f.Trunk() {
		return false
	}
	// Under another name, a copy is known by the push of a commit that was made on this branch.
	pushes := f.Refs.Log(ctx, ref)
	pushed := slices.ContainsFunc(pushes, func(m store.Move) bool { return m.Message == "update by push" && madeOn(own, m.To) })
	pushedUnderOtherName := pushed && f.Refs.ID(local+f.bareName(ref)) == "" // git push origin topic:review
	return slices.Contains(names, f.bareName(ref)) || pushedUnderOtherName
}

// madeOn reports whether a branch's log shows that a commit was made on it.
func madeOn(own []store.Move, id store.ID) bool {
	i := slices.IndexFunc(own, func(m store.Move) bool { return m.To == id })
	if i <= 0 {
		return false
	}
	how := own[i].Message
	return !strings.HasPrefix(how, "reset:") && !strings.HasSuffix(how, "Fast-forward") && !strings.HasSuffix(how, " onto "+store.Hex(id))
}

func renamed(move store.Move) (from, to string, ok bool) {
	rest, ok := strings.CutPrefix(move.Message, "Branch: renamed "+local)
	if !ok {
		return "", "", false
	}
	return strings.Cut(rest, " to "+local)
}

// formerNames lists a branch's short name, and then those that it had before.
func formerNames(branch string, own []store.Move) []string {
	names := []string{store.Shorten(branch)}
	for _, move := range own {
		if from, _, ok := renamed(move); ok {
			names = append(names, from)
		}
	}
	return names
}

// createdFrom returns the name that a branch was started at, as its log or HEAD's has it.
func createdFrom(names []string, own, head []store.Move) string {
	if len(own) == 0 {
		return ""
	}
	start, ok := strings.CutPrefix(own[0].Message, "branch: Created from ")
	if !ok {
		return ""
	}
	if start != "HEAD" && !strings.HasPrefix(start, "HEAD~") && !strings.HasPrefix(start, "HEAD^") {
		return start
	}
	for i, move := range head {
		// `git checkout -b` moves HEAD to the commit that it is at already.
		from, to, ok := move.Checkout()
		checksOutBranch := ok && slices.Contains(names, to) && move.To == own[0].To
		stayed := i == 0 || head[i-1].To == move.To
		if checksOutBranch && (stayed || start != "HEAD") {
			return detachedAt(from, head[:i])
		}
	}
	return ""
}

// detachedAt turns the commit id of a detached HEAD back into the name that was checked out.
func detachedAt(from string, before []store.Move) string {
	if id := store.ParseID(from); id != "" && len(before) > 0 {
		if _, to, ok := before[len(before)-1].Checkout(); ok {
			return to
		}
	}
	return from
}

// rebasedOnto returns the name that the branch is being or was last rebased onto, leaving out rebases on its own commits.
func rebasedOnto(names []string, head []store.Move, underWay bool) (onto string) {
	started := ""
	isName := func() bool {
		return !strings.ContainsAny(started, "~^@") && strings.Trim(started, "0123456789abcdef") != ""
	}
	for _, move := range head {
		if _, name, ok := strings.Cut(move.Message, "(start): checkout "); ok && strings.HasPrefix(move.Message, "rebase") {
			started = name
		} else if _, name, ok := strings.Cut(move.Message, "(finish): returning to "+local); ok {
			if slices.Contains(names, name) && isName() {
				onto = started
			}
			started = ""
		}
	}
	if underWay && isName() {
		return started
	}
	return onto
}
