package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ripple/internal/data/change"
)

// maxRounds is how many rounds a review keeps.
const maxRounds = 20

// Round names the change as it was when the user commented, decided, marked or posted.
type Round struct {
	// Number counts from 1, and stays when earlier rounds are dropped.
	Number int       `json:"number"`
	Time   time.Time `json:"time"`
	// Head is the commit that the change stood on, or "".
	Head        string `json:"head,omitempty"`
	Fingerprint string `json:"fingerprint"`
	// Archive names the file that holds the round's content.
	Archive string `json:"archive"`
}

// roundRecord is a saved round. Like a finding, it follows its work to another key.
type roundRecord struct {
	Round
	Work *workSample `json:"work,omitempty"`
	home string      // as in a record
}

// ErrNeverReviewed is the error of asking for a round when there is none.
var ErrNeverReviewed = errors.New("you have not reviewed this change yet; a round starts when you comment, decide, mark a hunk or post")

// Rounds lists the rounds, the oldest first. The caller must not change the slice.
func (r *Review) Rounds() []Round { return r.view.Load().rounds }

// IsCurrent reports whether the change is just as it was in a round.
func (r *Review) IsCurrent(round Round) bool { return round.Fingerprint == r.fingerprint() }

// ReadRound returns the round with a number, or the last one for 0.
func (r *Review) ReadRound(number int) (*change.Round, error) {
	rounds := r.Rounds()
	if len(rounds) == 0 {
		return nil, ErrNeverReviewed
	}
	for _, round := range slices.Backward(rounds) {
		if number == 0 || round.Number == number {
			return r.store.readRound(round)
		}
	}
	return nil, fmt.Errorf("this review has no round %d; `ripple rounds` lists them", number)
}

// RecordRound saves the change as a round, unless the last round has it as it is.
func (r *Review) RecordRound() error {
	return r.update(func(doc *document) error { r.addRound(doc); return nil })
}

// RecordRound saves a change as a round of the review that a decision was made in.
func (s Store) RecordRound(decided Decided, c *change.Change) error {
	return s.update(decided.key, func(doc *document) error { s.newReview(c).addRound(doc); return nil })
}

// act is like [Review.work] for what the user does in person, which records a round.
func (r *Review) act(edit func(*document) error) error {
	return r.work(func(doc *document) error {
		err := edit(doc)
		if err == nil {
			r.addRound(doc)
		}
		return err
	})
}

func (r *Review) addRound(doc *document) {
	var last Round
	for _, saved := range doc.Rounds {
		last.Fingerprint, last.Archive, last.Number = saved.Fingerprint, saved.Archive, max(last.Number, saved.Number)
	}
	if r.change.Rounds == nil || r.IsCurrent(last) && r.store.hasArchive(last.Archive) {
		return
	}
	content := r.change.Rounds.Capture(maxRoundSize)
	// If this fails the round is still listed, and says so when it is asked for. The user's comment matters more.
	if r.IsCurrent(last) {
		_ = r.store.writeRound(last.Archive, content)
		return
	}
	round := Round{Number: last.Number + 1, Time: time.Now().UTC(), Head: content.HeadCommit, Fingerprint: r.fingerprint()}
	round.Archive = digest(doc.Key, round.Fingerprint, strconv.Itoa(round.Number))[:archiveNameLength]
	_ = r.store.writeRound(round.Archive, content)
	work := newTracer(newLocator(cmp.Or(r.change.Whole, r.change)), r.lineage).workAt(anchor{})
	doc.Rounds = append(doc.Rounds, roundRecord{Round: round, Work: work})
	for ; len(doc.Rounds) > maxRounds; doc.Rounds = doc.Rounds[1:] {
		r.store.removeArchive(doc.Rounds[0].Archive)
	}
}

// joinRounds takes from a related review the rounds that are of this change's work.
func (r *Review) joinRounds(j *joined, other *document) {
	other.Rounds = slices.DeleteFunc(other.Rounds, func(round roundRecord) bool {
		proof := r.editFinder.proof(&record{Work: cmp.Or(round.Work, new(workSample))})
		if proof == nil {
			return false
		}
		if r.editFinder.keeps(withoutNumber(other.Key), proof) {
			round.home = other.Key
		} else {
			j.moved = true
			if j.Conclusion == (Conclusion{}) { // it was said of the work that has left
				j.Conclusion, other.Conclusion = other.Conclusion, Conclusion{}
			}
		}
		// `jj new` detaches HEAD from its branch, and the user goes on with the same review under a change id.
		if strings.HasPrefix(j.Key, "stack/") && j.written.IsZero() {
			j.Conclusion = cmp.Or(j.Conclusion, other.Conclusion)
		}
		j.Rounds = append(j.Rounds, round)
		return true
	})
	slices.SortStableFunc(j.Rounds, func(a, b roundRecord) int { return a.Time.Compare(b.Time) })
}
