// Package sample picks from a list without chance, so that a measurement repeats.
package sample

// Spread returns at most n of the items, at even distances.
func Spread[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	chosen := make([]T, n)
	for i := range chosen {
		chosen[i] = items[i*len(items)/n]
	}
	return chosen
}
