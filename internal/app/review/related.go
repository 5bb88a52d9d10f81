package review

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"ripple/internal/data/finding"
)

// relatedKeys lists the saved reviews that may hold findings on this change's work.
func (r *Review) relatedKeys(files []string) (keys []string) {
	for _, key := range r.lineage.RelatedKeys {
		keys = append(keys, r.store.numbered(key, files)...)
	}
	for _, file := range files {
		kind, _, _ := strings.Cut(file, "-")
		if !r.lineage.FromCommits || !slices.Contains([]string{"commit", "change", "stack"}, kind) {
			continue
		}
		if doc, err := readDocument(filepath.Join(r.store.reviews(), file)); err == nil && filepath.Base(r.store.path(doc.Key)) == file && !r.lineage.Apart(doc.Key) {
			keys = append(keys, doc.Key)
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == r.key })
}

// joined is the change's own document, together with what related reviews hold on the same work.
// A finding is only ever in one file, so a decision on it holds wherever it is seen.
type joined struct {
	*document
	// rest holds what remains of each related document.
	rest []*document
	// before holds each document's content as it was read, by key.
	before map[string][]byte
	// moved is true if a finding has left a related review for this one.
	moved bool
}

// load reads the review. A finding whose work is committed under a related key stays in that key's file and is
// only shown here. One whose work has left there, as uncommitted work does with `git checkout -b`, moves here.
func (r *Review) load() (*joined, error) {
	own, err := r.store.load(r.key)
	if err != nil {
		return nil, err
	}
	j := &joined{document: own, before: map[string][]byte{}}
	if j.before[own.Key], err = own.encode(); err != nil {
		return nil, err
	}
	for _, key := range r.related {
		other, err := r.store.load(key)
		if err != nil { // it is named when its own change is opened
			continue
		}
		if j.before[key], err = other.encode(); err != nil {
			return nil, err
		}
		r.join(j, other)
	}
	return j, nil
}

func (r *Review) join(j *joined, other *document) {
	other.Findings = slices.DeleteFunc(other.Findings, func(f record) bool {
		if j.find(f.ID) != nil || f.Source == finding.Graph && !f.touched() { // the graph reports its own anew
			return false
		}
		proof := r.editFinder.proof(&f)
		if proof == nil {
			return false
		}
		if r.editFinder.keeps(withoutNumber(other.Key), proof) {
			f.home = other.Key
		} else {
			j.moved = true
		}
		if f.Source == finding.Model && j.relatedSummary == nil {
			j.relatedSummary = other.Summary
		}
		j.Findings = append(j.Findings, f)
		return true
	})
	for _, m := range other.Viewed { // a mark names its hunk by content, so it fits no other work
		m.home = other.Key
		j.Viewed = append(j.Viewed, m)
	}
	other.Viewed = []mark{}
	r.joinRounds(j, other)
	j.rest = append(j.rest, other)
}

// save writes each document that has changed, the change's own first: a kill in between loses nothing.
func (r *Review) save(j *joined, restamp bool) error {
	own := *j.document
	own.Findings, own.Viewed, own.Rounds = []record{}, []mark{}, nil
	docs := append([]*document{&own}, j.rest...)
	homeOf := func(key string) *document {
		return docs[max(0, slices.IndexFunc(docs, func(d *document) bool { return d.Key == key }))]
	}
	for _, f := range j.Findings {
		home := homeOf(f.home)
		home.Findings = append(home.Findings, f)
	}
	for _, m := range j.Viewed {
		home := homeOf(m.home)
		home.Viewed = append(home.Viewed, m)
	}
	for _, round := range j.Rounds {
		home := homeOf(round.home)
		home.Rounds = append(home.Rounds, round)
	}
	for _, doc := range docs {
		after, err := doc.encode()
		if err != nil {
			return err
		}
		isOwn := doc == &own
		if forced := isOwn && restamp; !forced && bytes.Equal(j.before[doc.Key], after) {
			continue
		}
		if isOwn && r.lineage.Stamp != "" {
			doc.Stamp = r.lineage.Stamp
		}
		if err := r.store.write(doc); err != nil {
			return err
		}
	}
	return nil
}
