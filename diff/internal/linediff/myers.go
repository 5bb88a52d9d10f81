package linediff

import (
	"math"
	"math/bits"
	"slices"
)

// maxCost is the number of edits after which a search settles for the furthest point that it reached.
const maxCost = 1024

// markChanges marks the lines of each side that are not part of a long common subsequence.
func markChanges(a, b *side) {
	start, tail := 0, 0
	shorter := min(len(a.lines), len(b.lines))
	for start < shorter && a.lines[start] == b.lines[start] {
		start++
	}
	for start+tail < shorter && a.lines[len(a.lines)-1-tail] == b.lines[len(b.lines)-1-tail] {
		tail++
	}
	seen := map[string]int32{}
	olds, news := number(a.lines[start:len(a.lines)-tail], seen), number(b.lines[start:len(b.lines)-tail], seen)
	shared := make([]int32, len(seen)) // how often each of those lines also stands in the common start and tail
	if len(olds) > 0 && len(news) > 0 {
		for _, line := range slices.Concat(a.lines[:start], a.lines[len(a.lines)-tail:]) {
			if n, ok := seen[line]; ok {
				shared[n]++
			}
		}
	}
	s := search{a: a.candidates(start, olds, tally(shared, news)), b: b.candidates(start, news, tally(shared, olds))}
	size := len(s.a.numbers) + len(s.b.numbers) + 3
	s.forward, s.backward, s.zero = make([]int, size), make([]int, size), len(s.b.numbers)+1
	s.compare(box{0, len(s.a.numbers), 0, len(s.b.numbers)})
}

// number gives equal lines equal numbers.
func number(lines []string, seen map[string]int32) []int32 {
	numbers := make([]int32, len(lines))
	for i, line := range lines {
		n, ok := seen[line]
		if !ok {
			n = int32(len(seen))
			seen[line] = n
		}
		numbers[i] = n
	}
	return numbers
}

func tally(counts, numbers []int32) []int32 {
	counts = slices.Clone(counts)
	for _, n := range numbers {
		counts[n]++
	}
	return counts
}

// sequence holds the lines of a side that are worth matching.
type sequence struct {
	numbers []int32
	places  []int32
	changed []bool // the side's own
}

// candidates marks at once the lines that the other side lacks, and common lines (blanks, braces) that
// are lost among such lines. Matching those would only chop a rewritten block into pieces.
// Lines are the side's own from start on, and counts says how often the other side has each.
func (s *side) candidates(start int, lines, counts []int32) sequence {
	common := int32(min(1<<((bits.Len(uint(len(s.lines)))+1)/2), 1024)) // roughly the square root
	around := func(i, step int) (absent, frequent int) {
		const window = 100
		for j := i + step; j >= 0 && j < len(lines) && (j-i)*step <= window; j += step {
			switch n := counts[lines[j]]; {
			case n == 0:
				absent++
			case n >= common:
				frequent++
			default:
				return absent, frequent
			}
		}
		return absent, frequent
	}
	lost := func(i int) bool {
		absentAbove, frequentAbove := around(i, -1)
		if absentAbove == 0 {
			return false
		}
		absentBelow, frequentBelow := around(i, 1)
		return absentBelow > 0 && 3*(frequentAbove+frequentBelow+2) < absentAbove+absentBelow
	}
	kept := sequence{changed: s.changed}
	for i, n := range lines {
		if counts[n] == 0 || counts[n] >= common && lost(i) {
			s.changed[start+i] = true
		} else {
			kept.numbers, kept.places = append(kept.numbers, n), append(kept.places, int32(start+i))
		}
	}
	return kept
}

func (q sequence) mark(from, to int) {
	for _, place := range q.places[from:to] {
		q.changed[place] = true
	}
}

// box is a part of the problem: a[x0:x1] against b[y0:y1].
type box struct{ x0, x1, y0, y1 int }

// search is the linear-space algorithm of Myers, "An O(ND) Difference Algorithm and Its Variations".
type search struct {
	a, b sequence
	// forward and backward hold the furthest x on each diagonal x-y, shifted by zero.
	forward, backward []int
	zero              int
}

func (s *search) compare(r box) {
	a, b := s.a.numbers, s.b.numbers
	for r.x0 < r.x1 && r.y0 < r.y1 && a[r.x0] == b[r.y0] {
		r.x0, r.y0 = r.x0+1, r.y0+1
	}
	for r.x0 < r.x1 && r.y0 < r.y1 && a[r.x1-1] == b[r.y1-1] {
		r.x1, r.y1 = r.x1-1, r.y1-1
	}
	if r.x0 == r.x1 || r.y0 == r.y1 {
		s.a.mark(r.x0, r.x1)
		s.b.mark(r.y0, r.y1)
		return
	}
	x, y := s.middle(r)
	s.compare(box{r.x0, x, r.y0, y})
	s.compare(box{x, r.x1, y, r.y1})
}

// band is the range of diagonals that one direction has reached; every second one is live.
type band struct{ low, high int }

func (d band) contains(k int) bool { return d.low <= k && k <= d.high }

// widen moves each edge one diagonal out, or in where the box ends, and fences the new edges.
func (d band) widen(limit band, reach []int, fence int) band {
	if d.low--; d.low < limit.low {
		d.low += 2
	} else {
		reach[d.low-1] = fence
	}
	if d.high++; d.high > limit.high {
		d.high -= 2
	} else {
		reach[d.high+1] = fence
	}
	return d
}

// middle returns a point on a shortest path through the box, searching from both corners.
func (s *search) middle(r box) (x, y int) {
	a, b, forward, backward := s.a.numbers, s.b.numbers, s.forward, s.backward
	limit := band{s.zero + r.x0 - r.y1, s.zero + r.x1 - r.y0}
	first, last := s.zero+r.x0-r.y0, s.zero+r.x1-r.y1
	ahead, behind, odd := band{first, first}, band{last, last}, (first-last)&1 == 1
	forward[first], backward[last] = r.x0, r.x1
	for range maxCost {
		ahead = ahead.widen(limit, forward, -1)
		for k := ahead.high; k >= ahead.low; k -= 2 {
			x = max(forward[k-1]+1, forward[k+1])
			for y = x - k + s.zero; x < r.x1 && y < r.y1 && a[x] == b[y]; {
				x, y = x+1, y+1
			}
			if forward[k] = x; odd && behind.contains(k) && backward[k] <= x {
				return x, y
			}
		}
		behind = behind.widen(limit, backward, math.MaxInt)
		for k := behind.high; k >= behind.low; k -= 2 {
			x = min(backward[k-1], backward[k+1]-1)
			for y = x - k + s.zero; x > r.x0 && y > r.y0 && a[x-1] == b[y-1]; {
				x, y = x-1, y-1
			}
			if backward[k] = x; !odd && ahead.contains(k) && x <= forward[k] {
				return x, y
			}
		}
	}
	return s.furthest(r, ahead, behind)
}

// furthest returns the point inside the box that either direction has come furthest to reach.
func (s *search) furthest(r box, ahead, behind band) (x, y int) {
	x, y = (r.x0+r.x1)/2, (r.y0+r.y1)/2
	best := 0
	try := func(reach []int, d band, cornerSum int) {
		for k := d.high; k >= d.low; k -= 2 {
			px, py := reach[k], reach[k]-k+s.zero
			if gone := max(px+py-cornerSum, cornerSum-px-py); gone > best && r.x0 <= px && px <= r.x1 && r.y0 <= py && py <= r.y1 {
				x, y, best = px, py, gone
			}
		}
	}
	try(s.backward, behind, r.x1+r.y1)
	try(s.forward, ahead, r.x0+r.y0)
	return x, y
}
