package evidence

import "math"

// The weights of the walk. A changed line weighs 1, and each step from it multiplies that by one of these.
// They were set by reading real regressions, and the ranking is not sensitive to them: changing any of the main ones
// by a third moves `ripple eval --benchmark regressions` by two lines in a hundred.
const (
	// What a changed line passes on.
	keptWord    = 0.65 // a name that both its old and its new form have
	changedTest = 0.3  // all, if it is in a test
	guessedLead = 0.7  // a call that is matched by name alone

	// The definition that holds it.
	nearbyLine  = 0.6 // the next line
	nearbyReach = 15  // the distance, in lines, at which that has halved
	ownComment  = 0.3
	overridden  = 0.7
	overriding  = 0.5
	twinLine    = 0.8

	// What it names.
	localUse       = 0.7
	calleeLine     = 0.8
	plainLine      = 0.75 // a callee's line that neither uses a parameter nor chooses a path
	abstractCallee = 0.3
	implementation = 0.7
	declaration    = 0.6 // of a field, a constant or a variable
	typeHead       = 0.15
	docComment     = 0.25
	superComment   = 0.7 // of the weight of the overridden method

	// The uses of those.
	callerLine  = 0.9
	otherCaller = 0.5 // of what it calls
	oppositeUse = 0.8 // a reader of what it writes, or a writer of what it reads
	sameUse     = 0.6
	sameWord    = 0.7

	// What lowers any line.
	otherFile   = 0.8
	guessedUse  = 0.5
	commonName  = 0.65 // only the uses nearby were sought
	inComment   = 0.4
	inTest      = 0.25
	leastWanted = 0.18 // a line that scores less is not worth its tokens

	// From one round to the next.
	nextRound      = 0.7
	throughWrapper = 0.8
	callerOfCaller = 0.8
	callerOfUser   = 0.6

	// What a line passes on to those around it, and how that fades with each further line.
	sameStatement          = 0.9
	lineAfter, afterFade   = 0.65, 0.8
	blockBonus, blockFade  = 1.2, 0.92
	lineBefore, beforeFade = 0.5, 0.75
	guardLine, guardFade   = 0.7, 0.7
)

// share returns the weight of each of n lines that one lead reaches: a name that is everywhere says little about any place.
func share(n int) float64 { return dilute(n, 3) }

// dilute returns 1 for up to few things, and less for more.
func dilute(n, few int) float64 { return math.Sqrt(float64(few) / float64(max(n, few))) }

// reasons adds up the weights of several reasons for one thing.
type reasons struct{ best, sum float64 }

// add reports whether the new reason is the best so far.
func (r *reasons) add(weight float64) (isBest bool) {
	isBest = weight > r.best
	r.best, r.sum = max(r.best, weight), r.sum+weight
	return isBest
}

// total counts the best reason in full and the others in part, up to most times the best.
func (r reasons) total(part, most float64) float64 {
	return min(r.best+part*(r.sum-r.best), most*r.best)
}
