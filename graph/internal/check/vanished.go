package check

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/comment"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/keys"
	"ripple/graph/internal/mention"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// This file is the fallback for frameworks that no rows describe: a distinctive key or literal vanishes from the one
// place that declared it, and is still spelled elsewhere.
//
//	bus.register("cart.emptied", notify)   # renamed
//	bus.fire("cart.emptied")

// maxVanished bounds the names that are searched for. A change that loses more is a rewrite.
const maxVanished = 100

// vanished is a name that a changed file declared, and no longer spells.
type vanished struct {
	text string
	at   impact.Place
}

var (
	keyFile = regexp.MustCompile(`\.(?:ya?ml|json|properties)$`)
	// The keys of these are the names of packages, or are for other programs.
	foreignFile  = regexp.MustCompile(`(?i)/(?:\.[^/]+|docs?|testdata|fixtures?|tests?|vendor|node_modules|dist|__snapshots__)/|/\.|lock|/(?:package|composer|tsconfig)|openapi|swagger`)
	localeFolder = regexp.MustCompile(`(?:^|/)(?:locales?|langs?|i18n|translations?|messages)/`)
	literalName  = regexp.MustCompile(`^[\w./:-]{6,80}$`)
	severalWords = regexp.MustCompile(`[A-Za-z]{2}[./:-]+[A-Za-z]{2}`)
)

func isDistinctiveLiteral(text string) bool {
	return literalName.MatchString(text) && (mention.Distinctive(text) || severalWords.MatchString(text))
}

func (p *pass) vanishedNames() (found []evidence, err error) {
	var gone []vanished
	for _, f := range p.Edited {
		if f.Status == change.Modified && !foreignFile.MatchString("/"+f.Path) {
			gone = append(gone, slices.Concat(p.vanishedKeys(f), p.vanishedLiterals(f))...)
		}
	}
	if len(gone) == 0 || len(gone) > maxVanished {
		return nil, nil
	}
	spelt, err := p.spellings(gone)
	for i, v := range gone {
		isDeclared := slices.ContainsFunc(spelt[i], func(s spelling) bool { return s.declares })
		// What is spelled in many places is a word of the trade, such as "created_at".
		if isDeclared || len(spelt[i]) > 4*maxMentions {
			continue
		}
		for _, s := range spelt[i][:min(len(spelt[i]), maxMentions)] {
			message := fmt.Sprintf("%q is gone from %s, the only file that declared it, but still appears here", v.text, v.at.File)
			found = append(found, evidence{at: s.at, causeAt: v.at, subject: v.text, message: message})
		}
	}
	return found, err
}

// isOtherLocale reports whether a file holds texts that are translated from those in English.
func isOtherLocale(file string) bool {
	return localeFolder.MatchString(file) && !strings.Contains("/"+file, "/en")
}

// vanishedKeys returns the keys that a file of settings or texts has lost.
func (p *pass) vanishedKeys(f *changed.File) (gone []vanished) {
	if !keyFile.MatchString(f.Path) || isOtherLocale(f.Path) {
		return nil
	}
	content := p.Base.Manifest(f.Path)
	before, _ := keys.Read(f.Path, content)
	after, ok := keys.Read(f.Path, p.Head.Manifest(f.Path))
	kept := map[string]bool{}
	for _, key := range after {
		kept[key.Path], kept[key.Name] = true, true
	}
	for _, key := range before {
		for _, text := range []string{key.Path, key.Name} {
			if ok && !kept[text] && isDistinctiveLiteral(text) && len(gone) <= maxVanished {
				line := 1 + strings.Count(string(content[:min(int(key.Pos), len(content))]), "\n")
				gone, kept[text] = append(gone, vanished{text, impact.Place{File: f.Path, Line: line, Side: change.Old}}), true
			}
		}
	}
	return gone
}

// vanishedLiterals returns the strings that code declared, and that the change replaces with others.
// To delete one is no sign, since most are arguments and keys for a library.
func (p *pass) vanishedLiterals(f *changed.File) (gone []vanished) {
	u := f.Old().Unit()
	if u == nil || u.Source.IsTest() || f.New().Unit() == nil {
		return nil
	}
	for id := range facts.ExprID(len(u.Exprs)) {
		at := eval.Site{Unit: u, ID: id}
		line, text := u.Line(at.Expr().Pos), at.Name()
		if !at.Expr().IsText() || line > len(f.Old().Lines) || !f.Old().Altered(line, line) || !isDistinctiveLiteral(text) {
			continue
		}
		before, after, _ := strings.Cut(f.Old().Lines[line-1], text)
		isReplaced := slices.ContainsFunc(f.New().Lines, func(now string) bool {
			rest, starts := strings.CutPrefix(now, before)
			other, ends := strings.CutSuffix(rest, after)
			return starts && ends && literalName.MatchString(other+"______") && !slices.Contains(f.Old().Lines, now)
		})
		if isReplaced && declares(before, after) && !givesData.MatchString(after) && len(gone) <= maxVanished {
			gone = append(gone, vanished{text, impact.Place{File: f.Path, Line: line, Side: change.Old}})
		}
	}
	return gone
}

var (
	startsItem = regexp.MustCompile(`(?:^|[{,\[])\s*['"]?$`)
	endsKey    = regexp.MustCompile(`^['"]?\s*(?::(?:\s|$|['"])|=>|=[^=])`)
	registers  = regexp.MustCompile(`(?i)(?:regist|defin|declar|handle|provide|bind|route|\bon)\w*\(\s*['":]$|^\s*@[\w.]+\(\s*['"]$`)
	// A key with a plain value is one in a row of data, as 'hero_image' => null is, and no entry in a table of functions.
	givesData     = regexp.MustCompile(`^['"]\s*(?::|=>)\s*(?:['"$\d]|(?i:null|none|nil|true|false)\b|[\w.:>-]+\()`)
	holdsConstant = regexp.MustCompile(`\b[A-Z][A-Z0-9_]+\s*(?::[^=]*)?=\s*['"]$`)
)

// declares reports, from the rest of its line, whether a literal is a key, the value of a constant, or is being registered.
func declares(before, after string) bool {
	isKey := startsItem.MatchString(before) && endsKey.MatchString(after)
	return isKey || registers.MatchString(before) || holdsConstant.MatchString(before)
}

// spelling is a line of the head that has a name as a whole string, a symbol or a key.
type spelling struct {
	at       impact.Place
	declares bool
}

func (p *pass) spellings(gone []vanished) ([][]spelling, error) {
	words := make([]source.Word, len(gone))
	for i, v := range gone {
		words[i] = source.NewWord(v.text[strings.LastIndexAny(strings.TrimRight(v.text, "./:-"), "./:-")+1:])
	}
	files, err := mention.Candidates(p.ctx, p.Head, words)
	if err != nil {
		return nil, err
	}
	for _, e := range p.Head.Entries() { // each application of a workspace has source texts of its own
		if keyFile.MatchString(e.Path) && localeFolder.MatchString(e.Path) && !isOtherLocale(e.Path) && !slices.Contains(files, e) {
			files = append(files, e)
		}
	}
	byFile := make([]map[int][]spelling, len(files))
	err = p.Head.Each(p.ctx, len(files), func(_ *eval.Eval, i int) {
		file := files[i].Path
		content := string(p.Head.Manifest(file))
		byFile[i] = map[int][]spelling{}
		for j, v := range gone {
			// Other locales keep a key long after the source has lost it.
			isTranslation := isOtherLocale(file) && path.Ext(file) == path.Ext(v.at.File) && file != v.at.File
			isHistory := strings.Contains(file, "migrat")
			if !isTranslation && !isHistory && strings.Contains(content, v.text) {
				byFile[i][j] = spellingsIn(file, content, v.text)
			}
		}
	})
	all := make([][]spelling, len(gone))
	for _, inFile := range byFile {
		for j, found := range inFile {
			all[j] = append(all[j], found...)
		}
	}
	return all, err
}

func spellingsIn(file, content, text string) (found []spelling) {
	number := 0
	for line := range strings.Lines(content) {
		number++
		before, after, has := strings.Cut(line, text)
		if !has || len(line) > maxLine || comment.Is(line) {
			continue
		}
		s := spelling{impact.Place{File: file, Line: number, Side: change.New}, declares(before, after)}
		if s.declares || isWhole(before, after) {
			found = append(found, s)
		}
	}
	return found
}

var (
	opensName  = regexp.MustCompile("(?:['\"`]|[\\s(\\[]:|[$#]\\{)$")
	closesName = regexp.MustCompile("^(?:['\"`}),\\]]|\\s*$)")
)

// isWhole reports whether a name fills a string, a symbol or a placeholder.
func isWhole(before, after string) bool {
	return opensName.MatchString(before) && closesName.MatchString(after)
}
