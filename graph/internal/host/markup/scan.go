package markup

import "strings"

// Index returns where text next starts in src, or the length of src.
func Index(src string, from int, text string) int {
	if from < len(src) {
		if at := strings.Index(src[from:], text); at >= 0 {
			return from + at
		}
	}
	return len(src)
}

// SkipSpace returns the offset of the next byte that is no white space.
func SkipSpace(src string, at int) int {
	for at < len(src) && src[at] <= ' ' {
		at++
	}
	return at
}

// IsWord reports whether a byte can be part of a name.
func IsWord(c byte) bool {
	return c == '_' || c == '$' || c >= 128 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// WordEnd returns the end of the name that starts at an offset, which is that offset if none does.
func WordEnd(src string, at int) int {
	for at < len(src) && IsWord(src[at]) {
		at++
	}
	return at
}

// Closer returns the offset of the bracket that closes the one at an offset, or the length of src. It passes over strings.
func Closer(src string, at int) int {
	open, depth := src[at], 0
	shut := ")]}"[strings.IndexByte("([{", open)]
	for ; at < len(src); at++ {
		switch src[at] {
		case open:
			depth++
		case shut:
			if depth--; depth == 0 {
				return at
			}
		case '"', '\'', '`':
			at = StringEnd(src, at)
		}
	}
	return len(src)
}

// StringEnd returns the offset of the quote that closes the one at an offset.
// An apostrophe, as in <p>Don't</p>, opens no string, so then it returns the same offset.
func StringEnd(src string, at int) int {
	quote := src[at]
	if quote == '\'' && at > 0 && IsWord(src[at-1]) {
		return at
	}
	for end := at + 1; end < len(src) && (src[end] != '\n' || quote == '`'); end++ {
		switch src[end] {
		case '\\':
			end++
		case quote:
			return end
		}
	}
	return at
}

// Camel turns is-open into isOpen.
func Camel(name string) string {
	parts := strings.Split(name, "-")
	for i := 1; i < len(parts); i++ {
		parts[i] = Capital(parts[i])
	}
	return strings.Join(parts, "")
}

// Capital puts the first letter of a name in upper case.
func Capital(name string) string {
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}
