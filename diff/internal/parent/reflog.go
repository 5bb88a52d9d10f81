package parent

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"ripple/diff/internal/store"
)

// Reflog is a branch's log since it was last created. It tells the branch from an earlier one of the same name.
type Reflog struct {
	moves []store.Move
	// names holds the branch's short name after each move.
	names []string
	// headLog reads the log of HEAD.
	headLog func() []store.Move
}

// Reflog reads the log of a branch, which is given by its full name.
func (f Finder) Reflog(ctx context.Context, branch string) Reflog {
	moves := f.Refs.Log(ctx, branch)
	names, name := make([]string, len(moves)), store.Shorten(branch)
	headLog := func() []store.Move { return f.Refs.Log(ctx, "HEAD") }
	for i, move := range slices.Backward(moves) {
		names[i] = name
		if from, _, ok := renamed(move); ok {
			name = from
		}
		if creates(move) {
			return Reflog{moves[i:], names[i:], headLog}
		}
	}
	return Reflog{moves, names, headLog}
}

// creates recognises `git branch` and `checkout -b`, `checkout -B`, and the first fetch of a remote's branch.
func creates(move store.Move) bool {
	return strings.HasPrefix(move.Message, "branch: Created from ") ||
		strings.HasPrefix(move.Message, "branch: Reset to ") || strings.HasSuffix(move.Message, ": storing head")
}

// Start returns the move that created the branch. It reports false if that has expired or was never logged.
func (l Reflog) Start() (store.Move, bool) {
	if len(l.moves) == 0 || !creates(l.moves[0]) {
		return store.Move{}, false
	}
	return l.moves[0], true
}

// FormerNames lists the short names that the branch had before, the latest first.
func (l Reflog) FormerNames() []string {
	names := slices.Compact(slices.Clone(l.names))
	slices.Reverse(names)
	return names[min(1, len(names)):]
}

// Stamp names the first and the latest move, or is "" if there is no log.
func (l Reflog) Stamp() string {
	if len(l.moves) == 0 {
		return ""
	}
	return l.stampAt(len(l.moves) - 1)
}

func (l Reflog) stampAt(i int) string {
	return fmt.Sprintf("%d %s %d %s", l.moves[0].Time, origin(l.moves[0]), l.moves[i].Time, store.Hex(l.moves[i].To))
}

// origin names the commit that a branch was started at, and how: a script may create two within a second.
func origin(start store.Move) string {
	return fmt.Sprintf("%s-%08x", store.Hex(start.To), crc32.ChecksumIEEE([]byte(start.Message)))
}

// MatchesStamp reports whether a stamp was taken of this branch while it had a name. With no record of its start, it may have been.
func (l Reflog) MatchesStamp(stamp, name string) bool {
	start, known := l.Start()
	if !known {
		return true
	}
	for i := range l.moves {
		if l.names[i] == name && l.stampAt(i) == stamp {
			return true
		}
	}
	// `git gc` drops the moves to amended commits first, so the stamp's latest move may be gone from the log.
	var started, moved int64
	var commit string
	_, _ = fmt.Sscan(stamp, &started, &commit, &moved) // a stamp that cannot be read matches no start
	return started == start.Time && commit == origin(start) && moved > l.named(name)
}

// MatchesTime is like MatchesStamp for a review that has no stamp, only the time that it was written and its head commit.
func (l Reflog) MatchesTime(written time.Time, head store.ID, name string) bool {
	named := l.named(name)
	if _, known := l.Start(); !known || named > time.Now().Unix() { // a log from the future proves nothing
		return true
	}
	if written.Unix() == named && head != "" { // logs count in seconds
		reached := slices.ContainsFunc(l.moves, func(m store.Move) bool { return m.To == head })
		return reached && !l.startsWhereLeft(head, name)
	}
	return written.Unix() >= named
}

// startsWhereLeft reports whether the branch starts at a commit where an earlier one of its name was left.
// So it does when a branch is merged by a fast-forward, deleted and made again.
func (l Reflog) startsWhereLeft(commit store.ID, name string) bool {
	if l.moves[0].To != commit {
		return false
	}
	log := l.headLog()
	for i := 1; i < len(log); i++ {
		if from, _, ok := log[i].Checkout(); ok && from == name && log[i-1].To == commit && log[i].Time <= l.moves[0].Time {
			return true
		}
	}
	return false
}

// named returns when the branch got a name.
func (l Reflog) named(name string) int64 {
	if i := slices.Index(l.names, name); i >= 0 {
		return l.moves[i].Time
	}
	return 0
}

// Sources lists where HEAD came from with its work in hand, on its way to a branch: through the checkout that
// created the branch, and any that stayed at one commit. A detached HEAD is listed as its commit's id.
// Both branch and current, the one that is checked out, are short names, or "" for a detached HEAD.
func (f Finder) Sources(ctx context.Context, branch, current string, reflog Reflog) []string {
	reached := append([]string{branch}, reflog.FormerNames()...)
	own := len(reached)
	start, _ := reflog.Start()
	log := f.Refs.Log(ctx, "HEAD")
	for i, move := range slices.Backward(log) {
		from, to, ok := move.Checkout()
		if !ok {
			continue
		}
		arrived := slices.Contains(reached, to) || slices.Contains(reached, current) // the log has `to` as it was typed
		stayed := i == 0 || log[i-1].To == move.To
		created := move.To == start.To && move.Time == start.Time && slices.Contains(reached[:own], to)
		if arrived && (stayed || created) && !slices.Contains(reached, from) {
			reached = append(reached, from)
		}
		current = from
	}
	return reached[own:]
}

// Amended lists the commits that a commit replaced through amends, the latest first.
func (f Finder) Amended(ctx context.Context, commit store.ID) (earlier []store.ID) {
	log := f.Refs.Log(ctx, "HEAD")
	for i := len(log) - 1; i > 0; i-- {
		if log[i].To == commit && amends(log[i]) {
			commit = log[i-1].To
			earlier = append(earlier, commit)
		}
	}
	return earlier
}

func amends(move store.Move) bool {
	action, _, _ := strings.Cut(move.Message, ": ")
	return strings.HasSuffix(action, "(amend)") || strings.HasSuffix(action, "(fixup)") || strings.HasSuffix(action, "(squash)")
}
