package chapter

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/comment"
	"ripple/graph/internal/manifest"
	"ripple/graph/internal/mention"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
)

// The topics, in reading order. Files that nothing ties to the product's code are grouped by topic.
const (
	product = iota
	migrations
	dependencies
	setup
	tests
	looks
	translations
	docs
)

var topics = [...]string{"Code", "Migrations", "Dependencies", "Build and settings", "Tests", "Styles and assets", "Translations", "Docs"}

var (
	docsFile  = regexp.MustCompile(`(?i)\.(?:mdx?|rst|adoc|txt)$|^docs?/|(?:^|/)(?:licen[cs]e|readme|changelog|authors)$`)
	looksFile = regexp.MustCompile(`(?i)\.(?:s?css|sass|less|svg|png|jpe?g|gif|webp|ico|woff2?|ttf|eot)$`)
	setupFile = regexp.MustCompile(`(?i)\.(?:ya?ml|json|toml|ini|cfg|conf|properties|env|gradle|kts|lock|sln|props|nix)$|(?:^|/)(?:\.[^/]+|Dockerfile[^/]*|Makefile|mvnw.*|gradlew.*)$|^\.`)
)

func (b *book) topicOf(f *changed.File) int {
	if _, known := b.topics[f]; !known {
		b.topics[f] = b.findTopic(f)
	}
	return b.topics[f]
}

func (b *book) findTopic(f *changed.File) int {
	source := cmp.Or(b.Head.File(f.Path), b.Base.File(f.Path))
	switch {
	case source != nil && source.IsTest():
		return tests
	case manifest.Lists(f.Path):
		return dependencies
	case f.IsTranslation():
		return translations
	case docsFile.MatchString(f.Path):
		return docs
	case changed.IsMigration(f.Path):
		return migrations
	case looksFile.MatchString(f.Path):
		return looks
	case setupFile.MatchString(f.Path):
		return setup
	}
	return product
}

func (p *part) root() *part {
	for p.leader != nil {
		if p.leader.leader != nil {
			p.leader = p.leader.leader
		}
		p = p.leader
	}
	return p
}

// join puts two parts in one group, unless either is nil or has a chapter.
func join(a, b *part) {
	if a != nil && b != nil && a.chapter == nil && b.chapter == nil && a.root() != b.root() {
		b.root().leader = a.root()
	}
}

// joiner joins the parts that are given the same key.
type joiner[K comparable] map[K]*part

func (j joiner[K]) add(key K, p *part) {
	j[key] = cmp.Or(j[key], p)
	join(j[key], p)
}

// groupTheRest makes chapters of the connected parts of what is not mechanical.
func (b *book) groupTheRest() {
	open := b.open()
	b.joinByUse(open)
	b.joinByNewWord(open)
	b.joinInFiles(open)
	b.joinStragglers(open)
	for _, parts := range groups(open) {
		d := b.newDraft(&draft{}, b.codeFirst(parts))
		d.leads = b.leadsOf(parts)
		d.title = b.titleOf(d)
	}
}

// codeFirst sorts a chapter's files by topic, and within one those that alter symbols first. It keeps the reading order otherwise.
func (b *book) codeFirst(parts []*part) []*part {
	rank := map[*changed.File]int{}
	for _, p := range parts {
		if len(p.symbols) > 0 {
			rank[p.file] = -1
		}
	}
	slices.SortStableFunc(parts, func(x, y *part) int { return cmp.Or(b.topicOf(x.file)-b.topicOf(y.file), rank[x.file]-rank[y.file]) })
	return parts
}

func groups(parts []*part) (all [][]*part) {
	index := map[*part]int{}
	for _, p := range parts {
		if _, known := index[p.root()]; !known {
			index[p.root()], all = len(all), append(all, nil)
		}
		all[index[p.root()]] = append(all[index[p.root()]], p)
	}
	return all
}

// joinByUse joins the hunks of each symbol with one another, and with those of its changed callers and tests.
func (b *book) joinByUse(open []*part) {
	first := joiner[*impact.Radius]{}
	for _, p := range open {
		for _, s := range p.symbols {
			if r := b.radiusOf(s); r != nil {
				first.add(r, p)
			}
		}
	}
	hunkOf := func(s symbol.Symbol, side change.Side) *part {
		return first[b.radii[symbolKey{s.File, s.Offset, side}]]
	}
	for r, p := range first { // the groups do not depend on the order
		for _, c := range r.Callers {
			if c.Depth > 1 || c.Confidence == symbol.Possible || c.Repo != "" {
				continue
			}
			if join(p, hunkOf(c.From, c.Side)); c.Updated {
				join(p, b.partAt(impact.Place{File: c.File, Line: c.Line, Side: c.Side}))
			}
		}
		for _, test := range r.Tests {
			join(p, hunkOf(test, r.Side))
		}
		for _, sub := range r.Hierarchy.Subs {
			if sub.Kind != symbol.Type {
				join(p, hunkOf(sub.Symbol, r.Side))
			}
		}
	}
}

var word = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// joinByNewWord joins the hunks that bring the same distinctive name into their files, or take it out of them.
// That is all that ties gift_note in a migration to giftNote in a form and in a translation.
func (b *book) joinByNewWord(open []*part) {
	type key struct {
		word string
		op   change.Op
	}
	first := joiner[key]{}
	for _, f := range filesOf(open) {
		d, err := f.Diff()
		if err != nil || b.topicOf(f) == dependencies {
			continue
		}
		other := map[change.Op]map[string]bool{change.Add: wordsIn(d.OldText), change.Delete: wordsIn(d.NewText)}
		for _, p := range b.byFile[f] {
			for _, line := range p.changedLines() {
				if p.chapter != nil || comment.Is(line.Text) || importLine.MatchString(line.Text) {
					continue
				}
				for _, w := range word.FindAllString(line.Text, -1) {
					if !other[line.Op][w] && mention.Distinctive(w) {
						first.add(key{strings.ToLower(strings.ReplaceAll(w, "_", "")), line.Op}, p)
					}
				}
			}
		}
	}
}

func wordsIn(code string) map[string]bool {
	all := map[string]bool{}
	for w := range text.Words(code) {
		all[w] = true
	}
	return all
}

// joinInFiles joins a hunk that has no symbol with its neighbour in the file.
func (b *book) joinInFiles(open []*part) {
	for i, p := range open {
		switch {
		case len(p.symbols) > 0:
		case i+1 < len(open) && open[i+1].file == p.file:
			join(p, open[i+1])
		case i > 0 && open[i-1].file == p.file:
			join(p, open[i-1])
		}
	}
}

var testAffix = regexp.MustCompile(`^test_|(?:_test|_spec|Tests?|IT)$`)

// joinStragglers places the groups that lie in one file: with the rest of that file, with the code that a test is named for,
// and, if they hold no symbol of the product, with the others of their topic.
func (b *book) joinStragglers(open []*part) {
	byStem, byFile := map[string]*part{}, joiner[*changed.File]{}
	stem := func(p *part) string {
		name, _, _ := strings.Cut(path.Base(p.Of.Path), ".")
		return testAffix.ReplaceAllString(name, "")
	}
	for _, p := range open {
		if byFile[p.file] = cmp.Or(byFile[p.file], p); b.topicOf(p.file) == product {
			byStem[stem(p)] = cmp.Or(byStem[stem(p)], p)
		}
	}
	for _, parts := range groups(open) {
		if p := parts[0]; len(filesOf(parts)) == 1 {
			if byFile.add(p.file, p); b.topicOf(p.file) == tests {
				join(byStem[stem(p)], p)
			}
		}
	}
	type key struct {
		topic     int
		extension string
	}
	byTopic := joiner[key]{}
	for _, parts := range groups(open) {
		p, topic := parts[0], b.topicOf(parts[0].file)
		switch {
		case slices.ContainsFunc(parts, func(q *part) bool { return b.topicOf(q.file) != topic }):
		case topic != product:
			byTopic.add(key{topic: topic}, p)
		case len(b.leadsOf(parts)) == 0:
			byTopic.add(key{topic, path.Ext(p.Of.Path)}, p)
		}
	}
}
