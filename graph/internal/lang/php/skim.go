package php

import (
	"iter"
	"strings"

	"ripple/graph/internal/source"
)

// The prefixes of the keys that a skim adds to the plain names. PHP ignores the case of what follows.
const (
	classKey     = "class "
	functionKey  = "function "
	namespaceKey = "namespace "
	// aliasKey marks a file that gives classes further names at run time.
	aliasKey = "class_alias"
)

func isWord(c byte) bool {
	return c >= 0x80 || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// words yields the offset and the text of each name, qualified or not.
func words(src string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(src); at++ {
			start := at
			for at < len(src) && (isWord(src[at]) || src[at] == '\\') {
				at++
			}
			if at > start && !yield(start, src[start:at]) {
				return
			}
		}
	}
}

// skim lists the words that stand where a declaration's name could. It reads comments too, since they declare members.
func skim(content []byte) (outline source.Outline) {
	src, previous, inMethodTag := string(content), "", false
	add := func(keys ...string) { outline.Names = append(outline.Names, keys...) }
	for at, word := range words(src) {
		after := strings.TrimLeft(src[at+len(word):], " \t")
		switch previous {
		case "class", "interface", "trait", "enum":
			add(word, classKey+strings.ToLower(word))
		case "function":
			add(word, functionKey+strings.ToLower(word))
		case "namespace":
			add(namespaceKey + strings.ToLower(word))
		case "case", "define", "as":
			add(word)
		default:
			called, assigned := strings.HasPrefix(after, "("), strings.HasPrefix(after, "=")
			if at > 0 && src[at-1] == '$' || assigned || inMethodTag && called || word == aliasKey {
				add(word)
			}
			inMethodTag = inMethodTag && !called || word == "method"
		}
		previous = word
	}
	return outline
}
