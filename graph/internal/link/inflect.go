package link

import "strings"

// endings pairs the plural endings of English nouns with their singular ones, most specific first.
var endings = [][2]string{
	{"people", "person"}, {"children", "child"}, {"movies", "movie"}, {"cookies", "cookie"}, {"caches", "cache"}, {"series", "series"},
	{"news", "news"}, {"statuses", "status"}, {"aliases", "alias"}, {"analyses", "analysis"}, {"quizzes", "quiz"},
	{"sses", "ss"}, {"shes", "sh"}, {"ches", "ch"}, {"xes", "x"},
	{"ays", "ay"}, {"eys", "ey"}, {"oys", "oy"}, {"ies", "y"}, {"ss", "ss"}, {"status", "status"}, {"s", ""},
}

// Singular returns the singular of a noun, as frameworks make it for the name of a resource.
func Singular(noun string) string {
	for _, ending := range endings {
		if stem, fits := strings.CutSuffix(noun, ending[0]); fits {
			return stem + ending[1]
		}
	}
	return noun
}

// Plural returns the plural of a noun, or the noun if it is one.
func Plural(noun string) string {
	if Singular(noun) != noun {
		return noun
	}
	for _, ending := range endings {
		if stem, fits := strings.CutSuffix(noun, ending[1]); fits {
			return stem + ending[0]
		}
	}
	return noun
}
