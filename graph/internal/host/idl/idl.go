// Package idl reads the files that describe data as blocks of fields: Protocol Buffers and Prisma schemas.
package idl

import (
	"regexp"
	"strings"
)

// Item is a block, or a member of one.
type Item struct {
	// Kind is the keyword of the block, such as "message", "service" or "model".
	Kind, Block string
	// Member is "" for the block itself.
	Member, Type string
	Pos          uint32
}

var (
	ignored = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"`)
	opening = regexp.MustCompile(`^\s*(\w+)\s+(\w+)\s*$`)
	// Each has the groups name and type.
	protobufMember = regexp.MustCompile(`^\s*(?:rpc\s+(?P<name>\w+)|(?:\w+\s+)?(?P<type>[\w.]+\s|map\s*<[^>]*>)\s*(?P<name>\w+)\s*=\s*\d)`)
	prismaMember   = regexp.MustCompile(`^\s*(?P<name>\w+)\s+(?P<type>\w+)`)
)

// Protobuf returns the messages and services of a file, with their fields and RPCs. It reports false if its braces do not match.
func Protobuf(content []byte) ([]Item, bool) { return read(content, ";{}", protobufMember) }

// Prisma is like [Protobuf], for models.
func Prisma(content []byte) ([]Item, bool) { return read(content, "\n{}", prismaMember) }

func read(content []byte, ends string, member *regexp.Regexp) (all []Item, ok bool) {
	text := ignored.ReplaceAllStringFunc(string(content), func(s string) string { return strings.Repeat(" ", len(s)) })
	open := []Item{{}}
	for start := 0; ; {
		length := strings.IndexAny(text[start:], ends)
		if length < 0 || len(open) == 0 {
			return all, len(open) == 1
		}
		part, block := text[start:start+length], open[len(open)-1]
		head := opening.FindStringSubmatchIndex(part)
		isOpening := text[start+length] == '{'
		if at := member.FindStringSubmatchIndex(part); at != nil && block.Block != "" && (head == nil || !isOpening) {
			item := block
			for i, group := range member.SubexpNames() {
				if from, to := at[2*i], at[2*i+1]; from >= 0 && group == "name" {
					item.Member, item.Pos = part[from:to], uint32(start+from)
				} else if from >= 0 && group == "type" {
					item.Type = part[from:to]
				}
			}
			all = append(all, item)
		}
		// The fields of a oneof are those of its message.
		if isOpening && head != nil && part[head[2]:head[3]] != "oneof" {
			block = Item{Kind: part[head[2]:head[3]], Block: part[head[4]:head[5]], Pos: uint32(start + head[4])}
			all = append(all, block)
		}
		if isOpening {
			open = append(open, block)
		} else if text[start+length] == '}' {
			open = open[:len(open)-1]
		}
		start += length + 1
	}
}
