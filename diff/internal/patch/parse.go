package patch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"ripple/diff/internal/linediff"
	"ripple/internal/data/change"
)

// Patch is a parsed patch, or a series of them.
type Patch struct {
	// Commits holds the messages of a mailed series, or of `git show`.
	Commits []change.Commit
	// Omitted lists the files that the patch mentions without their content.
	Omitted []string
	files   []*file
	// submodules lists those that the patch sums up in words, as `git diff --submodule` does.
	submodules []string
}

// The indexes of the two sides in a file and a hunk.
const (
	oldSide = 0
	newSide = 1
)

// file is what a patch says of one file.
type file struct {
	sides [2]fileSide
	hunks []hunk
	// fromGit is true under a "diff --git" line. The names of a moved (renamed or copied) file have no prefixes.
	fromGit, moved, copied, binary bool
}

// isOneSided reports whether the file is added or deleted.
func (f *file) isOneSided() bool { return f.sides[oldSide].absent || f.sides[newSide].absent }

type fileSide struct {
	name   string
	absent bool
	mode   change.Mode
	// id is the first hex digits of the blob's id, if the patch gives them.
	id string
	// data turns the other side of a binary file into this one.
	data *gitdiff.BinaryFragment
}

type hunk struct {
	// start is each side's first line, from 0.
	start [2]int
	lines []hunkLine
}

type hunkLine struct {
	op   change.Op
	text string // with its newline
}

// parser reads headers and text hunks. go-gitdiff reads binary data and commit messages, but refuses or misreads
// common patches, such as those made under diff.noprefix or by `diff -u f.c /tmp/copy.c` (TestWhatGoGitDiffMisreads).
type parser struct {
	lines []string
	at    int
}

// peek returns a line ahead without its ending, or "" past the end.
func (p *parser) peek(ahead int) string {
	if p.at+ahead >= len(p.lines) {
		return ""
	}
	return strings.TrimRight(p.lines[p.at+ahead], "\r\n")
}

func (p *parser) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d of the patch %s", min(p.at+1, len(p.lines)), fmt.Sprintf(format, args...))
}

// Parse reads a unified diff, passing over any text around its files.
func Parse(data []byte) (*Patch, error) {
	text := tidy(data)
	if strings.Count(text, "\n") > maxLines {
		return nil, fmt.Errorf("the patch has more than %d million lines; apply it, and run ripple on the working tree", maxLines/1_000_000)
	}
	if strings.Contains("\n"+text, "\n@@\u00a0-") {
		return nil, errors.New("the patch has no-break spaces in place of spaces, probably from copying a web page; download it as a file")
	}
	p, patch := &parser{lines: linediff.Split(text)}, &Patch{}
	for prose := 0; p.at < len(p.lines); {
		start := p.at
		f, err := p.file(patch)
		if err != nil {
			return nil, err
		}
		if f != nil {
			patch.addCommit(p.lines[prose:start])
			patch.files, prose = append(patch.files, f), p.at
		}
	}
	if len(patch.files)+len(patch.Omitted)+len(patch.submodules) == 0 && strings.TrimSpace(text) != "" {
		return nil, errors.New("the patch holds no unified diff; make one with `git diff`, `git format-patch` or `diff -u`")
	}
	return patch, nil
}

// file reads the file that starts here, or else passes one line.
func (p *parser) file(patch *Patch) (*file, error) {
	f := &file{}
	switch line := p.peek(0); {
	case strings.HasPrefix(line, "diff --git "):
		p.gitHeader(f)
	case strings.HasPrefix(line, "diff --cc "), strings.HasPrefix(line, "diff --combined "):
		return nil, p.errorf("starts the combined diff of a merge; use --commit for a merge, or no target during one")
	case p.atNames():
	case strings.HasPrefix(line, "@@ -") && strings.Contains(line, " @@") && len(patch.files) > 0:
		return nil, p.errorf("starts a hunk with no file header; the hunk above may have been edited, so make the patch again")
	default:
		if rest, ok := strings.CutPrefix(line, "Only in "); ok && strings.Contains(rest, ": ") {
			patch.Omitted = append(patch.Omitted, strings.Replace(rest, ": ", "/", 1))
		} else if _, rest, ok := strings.Cut(line, " and "); ok && isBinaryMark(line) {
			patch.Omitted = append(patch.Omitted, strings.TrimSuffix(rest, " differ"))
		} else if path := summedUpSubmodule(line); path != "" && !slices.Contains(patch.submodules, path) {
			patch.submodules = append(patch.submodules, path)
		}
		p.at++
		return nil, nil
	}
	if p.atNames() {
		p.names(f)
	}
	for strings.HasPrefix(p.peek(0), "@@ -") {
		if err := p.hunk(f); err != nil {
			return nil, err
		}
	}
	return f, p.binary(f)
}

var submoduleMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^Submodule (.+) (?:[0-9a-f]+\.{2,3}[0-9a-f]+(?: \(.*\))?:?|contains \w+ content)$`)
})

// summedUpSubmodule returns the path in a line such as "Submodule lib 1a2b3c4..5d6e7f8:", or "".
func summedUpSubmodule(line string) string {
	if found := submoduleMark().FindStringSubmatch(line); found != nil {
		return found[1]
	}
	return ""
}

func isBinaryMark(line string) bool {
	return strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ")
}

func (p *parser) gitHeader(f *file) {
	f.fromGit = true
	before, after := &f.sides[oldSide], &f.sides[newSide]
	before.name, after.name = splitNames(strings.TrimPrefix(p.peek(0), "diff --git "))
	for p.at++; ; p.at++ {
		first, rest, _ := strings.Cut(p.peek(0), " ")
		second, value, _ := strings.Cut(rest, " ")
		switch first + " " + second {
		case "old mode":
			before.mode = parseMode(value)
		case "new mode":
			after.mode = parseMode(value)
		case "new file":
			before.absent, after.mode = true, parseMode(strings.TrimPrefix(value, "mode "))
		case "deleted file":
			after.absent, before.mode = true, parseMode(strings.TrimPrefix(value, "mode "))
		case "rename from", "copy from":
			before.name, f.moved, f.copied = unquote(value), true, first == "copy"
		case "rename to", "copy to":
			after.name = unquote(value)
		case "similarity index", "dissimilarity index":
		default:
			if first != "index" {
				return
			}
			before.id, after.id, _ = strings.Cut(second, "..")
		}
	}
}

func parseMode(octal string) change.Mode {
	switch mode, _ := strconv.ParseUint(strings.TrimSpace(octal), 8, 32); {
	case mode == uint64(change.Symlink), mode == uint64(change.Submodule):
		return change.Mode(mode)
	case mode&0o100 != 0:
		return change.Executable
	}
	return change.Regular
}

func (p *parser) atNames() bool {
	return strings.HasPrefix(p.peek(0), "--- ") && strings.HasPrefix(p.peek(1), "+++ ") && strings.HasPrefix(p.peek(2), "@@ -")
}

// names reads the "---" and "+++" lines.
func (p *parser) names(f *file) {
	for i := range f.sides {
		name, stamp := cutStamp(p.peek(i)[len("--- "):])
		switch side := &f.sides[i]; {
		case name == "/dev/null", name == "nul" && !f.fromGit:
			side.absent = true
		case !f.fromGit:
			side.name, side.absent = name, isEpoch(stamp) && strings.Contains(p.peek(2), []string{" -0,0 ", " +0,0 "}[i])
		}
	}
	p.at += 2
}

// isEpoch recognises the time that `diff -N` gives to a file that is absent, in any time zone.
func isEpoch(stamp string) bool {
	return strings.Contains(stamp, "1970") || strings.Contains(stamp, "1969") || stamp == "(nonexistent)"
}

func (p *parser) hunk(f *file) error {
	var h hunk
	var left [2]int
	fields := append(strings.Fields(p.peek(0)), "")
	for i := range left {
		start, count, _ := strings.Cut(strings.TrimLeft(fields[1+i], "-+"), ",")
		first, err1 := strconv.ParseUint(start, 10, 31)
		n, err2 := strconv.ParseUint(cmp.Or(count, "1"), 10, 31)
		if err1 != nil || err2 != nil {
			return p.errorf("is not a valid hunk header; make the patch again")
		}
		h.start[i], left[i] = max(int(first)-min(int(n), 1), 0), int(n)
	}
	for p.at++; left != [2]int{} || strings.HasPrefix(p.peek(0), `\`); p.at++ {
		if !p.hunkLine(&h, &left) {
			return p.errorf("does not match the header of the hunk at %s:%d; the patch was cut short or edited, so make it again",
				cmp.Or(f.sides[newSide].name, f.sides[oldSide].name), h.start[oldSide]+1)
		}
	}
	f.hunks = append(f.hunks, h)
	return nil
}

// hunkLine adds the current line to a hunk, and takes it off the lines left on each side.
func (p *parser) hunkLine(h *hunk, left *[2]int) bool {
	if p.at == len(p.lines) {
		return false
	}
	line := p.lines[p.at]
	if p.peek(0) == "" { // an editor has trimmed the space of a blank line
		line = " " + line
	}
	if strings.HasPrefix(line, "+Subproject commit ") { // edits inside a submodule are no part of this tree
		line = strings.Replace(line, "-dirty\n", "\n", 1)
	}
	op := change.Op(line[0])
	if op == '\\' && len(h.lines) > 0 {
		last := &h.lines[len(h.lines)-1]
		last.text = strings.TrimSuffix(last.text, "\n")
		return true
	}
	if op == change.Keep || op == change.Delete {
		left[oldSide]--
	}
	if op == change.Keep || op == change.Add {
		left[newSide]--
	}
	h.lines = append(h.lines, hunkLine{op, line[1:]})
	isKnown := op == change.Keep || op == change.Add || op == change.Delete
	return isKnown && min(left[oldSide], left[newSide]) >= 0
}

func (p *parser) binary(f *file) error {
	if f.fromGit && len(f.hunks) == 0 && isBinaryMark(p.peek(0)) {
		f.binary = true
		p.at++
	}
	if p.peek(0) != "GIT binary patch" {
		return nil
	}
	start := p.at
	for p.at++; strings.HasPrefix(p.peek(0), "literal ") || strings.HasPrefix(p.peek(0), "delta "); p.at++ {
		for p.peek(0) != "" {
			p.at++
		}
	}
	p.at = min(p.at, len(p.lines))
	parsed, _, err := gitdiff.Parse(strings.NewReader("diff --git a/x b/x\n" + strings.Join(p.lines[start:p.at], "") + "\n"))
	if err != nil || len(parsed) != 1 {
		p.at = start
		return p.errorf("starts damaged binary data; make the patch again with `git diff --binary`")
	}
	f.binary, f.sides[newSide].data, f.sides[oldSide].data = true, parsed[0].BinaryFragment, parsed[0].ReverseBinaryFragment
	return nil
}

// addCommit reads the commit message, if any, in the text above a file.
func (p *Patch) addCommit(prose []string) {
	for i, line := range prose {
		if !strings.HasPrefix(line, "From ") && !strings.HasPrefix(line, "From: ") && !strings.HasPrefix(line, "commit ") {
			continue
		}
		if h, err := gitdiff.ParsePatchHeader(strings.Join(prose[i:], "")); err == nil && h.Title != "" {
			c := change.Commit{ID: h.SHA, When: h.AuthorDate, Subject: h.Title, Body: h.Body}
			if h.Author != nil {
				c.Author = h.Author.Name
			}
			p.Commits = append(p.Commits, c)
		}
		return
	}
}
