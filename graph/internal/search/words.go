package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// parts yields the words of prose or of identifiers, in lower case: parseHTTPDate2 gives parse, http, date and 2.
func parts(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			runes, start := []rune(name), 0
			for i := 1; i <= len(runes); i++ {
				if i < len(runes) && !startsWord(runes, i) {
					continue
				}
				if !yield(strings.ToLower(string(runes[start:i]))) {
					return
				}
				start = i
			}
		}
	}
}

func startsWord(name []rune, i int) bool {
	if unicode.IsDigit(name[i]) != unicode.IsDigit(name[i-1]) {
		return true
	}
	return unicode.IsUpper(name[i]) && (!unicode.IsUpper(name[i-1]) || i+1 < len(name) && unicode.IsLower(name[i+1]) && string(name[i+1:]) != "s")
}

// squash returns a name's letters and digits in lower case, so that all ways to write it agree.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

var fillers = strings.Fields("a an the of to for from in into on at by with as and or is are it its that this which how where what do does get new")

// isFiller knows the words that tell little, in a query or in a name.
func isFiller(word string) bool {
	return slices.Contains(fillers, word)
}

// synonyms lists words that code uses for one another, a group a line.
const synonyms = `create new make build construct init
delete remove drop unset clear
get read fetch load retrieve
find search lookup locate
set configure assign
add append insert register
start run begin launch serve
stop close end shutdown cancel abort
check validate verify
convert to
error err exception failure
context ctx
message msg
config cfg configuration settings options
directory dir folder
argument arg parameter param
number num count
string str text
function func fn
request req
response res resp
database db
source src
save write store
encode serialize marshal
decode deserialize unmarshal parse
copy clone
compare comparison equal
send emit dispatch`

// maxTypos returns how many typos a word of some length may hold and still be recognised.
func maxTypos(length int) int {
	switch {
	case length < 4:
		return 0
	case length < 8:
		return 1
	case length < 16:
		return 2
	}
	return 3
}
