package themes

import "github.com/alecthomas/chroma/v2"

// Syntax returns the role that colours a chroma token. It is always a foreground, so that the diff's
// backgrounds show through.
func Syntax(token chroma.TokenType) Role {
	switch token {
	case chroma.KeywordType, chroma.NameClass, chroma.NameException, chroma.NameNamespace, chroma.NameAttribute:
		return Type
	case chroma.KeywordConstant, chroma.NameConstant, chroma.NameEntity, chroma.LiteralStringEscape:
		return Number
	case chroma.NameFunction, chroma.NameFunctionMagic, chroma.NameBuiltin, chroma.NameDecorator,
		chroma.GenericHeading, chroma.GenericSubheading:
		return Function
	case chroma.NameTag, chroma.NameBuiltinPseudo, chroma.OperatorWord, chroma.CommentPreproc, chroma.GenericStrong:
		return Keyword
	case chroma.GenericInserted:
		return Added
	case chroma.GenericDeleted:
		return Deleted
	}
	switch {
	case token.InCategory(chroma.Keyword):
		return Keyword
	case token.InCategory(chroma.Comment):
		return Comment
	case token.InSubCategory(chroma.LiteralNumber):
		return Number
	case token.InCategory(chroma.Literal):
		return String
	case token.InCategory(chroma.Operator):
		return Operator
	}
	return Text
}
