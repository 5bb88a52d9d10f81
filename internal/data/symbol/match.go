package symbol

// Match is a symbol that a search found. Its Score only compares with those of the same search.
type Match struct {
	Symbol
	Score float64
}
