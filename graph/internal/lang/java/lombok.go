package java

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// This file declares the members that Lombok's annotations generate. An accessor is another name for its field,
// so a call of getName() is a use of name.

// annotated holds the annotations of one declaration, by their last names.
type annotated map[string]syntax.Node

func annotationsOf(n syntax.Node) annotated {
	found := annotated{}
	for annotation := range n.Child("modifiers").Children() {
		name := annotation.Field("name")
		found[name.Field("name").Or(name).Text()] = annotation
	}
	return found
}

func (a annotated) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return a[name].Ok() })
}

// option returns an argument of an annotation without its quotes, such as "of" for staticName = "of".
func (a annotated) option(annotation, key string) string {
	if !a.has(annotation) {
		return ""
	}
	for argument := range a[annotation].Field("arguments").Children() {
		if argument.Field("key").Text() == key {
			return strings.Trim(argument.Field("value").Or(argument).Text(), `"{} `)
		}
	}
	return ""
}

// lombokField is a field of the class, with what decides the members that it gets.
type lombokField struct {
	*lower.Decl
	annotated
	isFinal, hasValue, isBoolean bool
}

// lombok generates the members of one class, which is being built.
type lombok struct {
	*extractor
	annotated
	class  *lower.Decl
	node   syntax.Node
	fields []lombokField
	// written holds the methods that the class writes itself, which Lombok leaves alone.
	written map[arity]bool
}

type arity struct {
	name   string
	params int
}

// generate adds Lombok's members to the class being built. members are the declarations made for its body.
func (x *extractor) generate(class *lower.Decl, n syntax.Node, members []*lower.Decl) {
	l := lombok{extractor: x, annotated: annotationsOf(n), class: class, node: n, written: map[arity]bool{}}
	byPos, hasConstructor := map[uint32]*lower.Decl{}, false
	for _, m := range members {
		byPos[m.Pos], hasConstructor = m, hasConstructor || m.Is(facts.Constructor)
		l.written[arity{x.Text(m.Name), len(m.Params())}] = m.Kind == facts.Function || l.written[arity{x.Text(m.Name), len(m.Params())}]
		if l.has("UtilityClass") {
			m.Flags |= facts.Static
		}
		// Lombok fills in a builder that the class starts to write.
		m.Mark(facts.Open, m.Kind == facts.Type && strings.HasSuffix(x.Text(m.Name), "Builder"))
	}
	body := n.Field("body")
	for member := range body.Child("enum_body_declarations").Or(body).Children() {
		own := annotationsOf(member)
		class.Mark(facts.Open, own.has("Delegate"))
		if own.has("Builder") { // on a constructor or a method, whose parameters it then has
			l.builder(own).Flags |= facts.Open
		}
		for declarator := range member.Fields("declarator") {
			if d := byPos[declarator.Field("name").Start()]; d != nil {
				l.fields = append(l.fields, l.field(d, member, declarator, own))
			}
		}
	}
	for _, f := range l.fields {
		l.accessors(f)
	}
	l.constructors(hasConstructor)
	if l.has("Builder", "SuperBuilder") {
		l.builderMethods(l.builder(l.annotated))
	}
	l.extras()
}

func (l *lombok) field(d *lower.Decl, member, declarator syntax.Node, own annotated) lombokField {
	isMadeFinal := (l.has("Value") || l.option("FieldDefaults", "makeFinal") == "true") && !own.has("NonFinal")
	return lombokField{
		Decl: d, annotated: own,
		isFinal:   member.Child("modifiers").Has("final") || isMadeFinal,
		hasValue:  declarator.Has("=") && !own.has("Default"),
		isBoolean: member.Field("type").Kind() == "boolean_type",
	}
}

// add declares a method of owner at the place of another declaration.
func (l *lombok) add(owner, at *lower.Decl, name string, result facts.ExprID, params ...facts.ExprID) *lower.Decl {
	d := l.Anonymous(facts.Function, owner)
	d.Name, d.Space, d.Flags, d.Type = l.Str(name), facts.Methods, facts.Implicit|facts.Exported, result
	d.Pos, d.Start, d.Body, d.End = at.Pos, at.Pos, at.Pos, at.Pos+1
	l.For(d, func() {
		for _, typ := range params {
			l.Define(facts.Param, syntax.Node{}, l.node.Field("name")).Type = typ
		}
	})
	return d
}

// wants reports whether an annotation applies to a field: its own, or else the class's or one that implies it.
func (l *lombok) wants(f lombokField, annotation string, implying ...string) bool {
	decides := l.annotated
	if f.has(annotation) {
		decides = f.annotated
	} else if f.Is(facts.Static) {
		return false
	}
	return (decides.has(annotation) || l.has(implying...)) && !strings.HasSuffix(decides.option(annotation, ""), "NONE")
}

func (l *lombok) accessors(f lombokField) {
	option := func(key string) string { return cmp.Or(f.option("Accessors", key), l.option("Accessors", key)) }
	name := l.Text(f.Name)
	if rest, ok := strings.CutPrefix(name, option("prefix")); ok && rest != "" && rest != name {
		name = mapFirst(rest, unicode.ToLower)
	}
	property, get := mapFirst(name, unicode.ToUpper), "get"
	if f.isBoolean { // boolean isOpen gives isOpen() and setOpen()
		if get = "is"; len(name) > 2 && strings.HasPrefix(name, "is") && !unicode.IsLower(rune(name[2])) {
			property = name[2:]
		}
	}
	getter, setter := get+property, "set"+property
	if option("fluent") == "true" {
		getter, setter = name, name
	}
	accessor := func(wanted bool, name string, result facts.ExprID, params ...facts.ExprID) {
		if wanted && !l.written[arity{name, len(params)}] {
			d := l.add(l.class, f.Decl, name, result, params...)
			d.Value, d.Flags = l.Ref(f.Decl), d.Flags|f.Flags&facts.Static
		}
	}
	accessor(l.wants(f, "Getter", "Data", "Value"), getter, f.Type)
	// A setter gives its object only if a setting says so. If not, no code uses the result.
	accessor(l.wants(f, "Setter", "Data") && !f.isFinal, setter, l.Group(facts.OpSelf), f.Type)
	accessor(l.wants(f, "With", "Wither"), "with"+property, l.Group(facts.OpSelf), f.Type)
}

func mapFirst(name string, to func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(to(first)) + name[size:]
}

func (l *lombok) constructors(hasConstructor bool) {
	var all, required []facts.ExprID
	for _, f := range l.fields {
		if f.Is(facts.Static) || f.isFinal && f.hasValue {
			continue
		}
		if all = append(all, f.Type); f.isFinal || f.has("NonNull") && !f.hasValue {
			required = append(required, f.Type)
		}
	}
	constructor := func(annotation string, params []facts.ExprID) {
		at := &lower.Decl{}
		at.Pos = l.annotated[annotation].Start()
		l.add(l.class, at, l.Text(l.class.Name), 0, params...).Flags |= facts.Constructor
		if factory := cmp.Or(l.option(annotation, "staticName"), l.option(annotation, "staticConstructor")); factory != "" {
			l.add(l.class, at, factory, l.Ref(l.class), params...).Flags |= facts.Static
		}
	}
	params := map[string][]facts.ExprID{"AllArgsConstructor": all, "Value": all, "Builder": all, "RequiredArgsConstructor": required, "Data": required}
	for _, annotation := range []string{"NoArgsConstructor", "RequiredArgsConstructor", "AllArgsConstructor"} {
		if l.has(annotation) {
			constructor(annotation, params[annotation])
			hasConstructor = true
		}
	}
	for _, annotation := range []string{"Value", "Builder", "Data"} { // these give way to any other
		if l.has(annotation) && !hasConstructor {
			constructor(annotation, params[annotation])
			hasConstructor = true
		}
	}
	if l.has("StandardException") {
		message, cause := l.Builtin("String"), l.Builtin("Throwable")
		for _, params := range [][]facts.ExprID{nil, {message}, {cause}, {message, cause}} {
			constructor("StandardException", params)
		}
	}
}

// builder declares the builder class that some annotations ask for, and the methods that start and end its use.
func (l *lombok) builder(a annotated) *lower.Decl {
	option := func(key, fallback string) string {
		return cmp.Or(a.option("Builder", key), a.option("SuperBuilder", key), fallback)
	}
	name := option("builderClassName", l.Text(l.class.Name)+"Builder")
	builder := l.Anonymous(facts.Type, l.class)
	builder.Name, builder.Space, builder.Flags = l.Str(name), facts.Types, facts.Implicit|facts.Exported|facts.Static
	builder.Pos = a["Builder"].Or(a["SuperBuilder"]).Start()
	_, isWritten := l.written[arity{name, 0}]
	builder.Mark(facts.Open, isWritten || a.has("SuperBuilder") || l.node.Kind() == "record_declaration")
	result := l.Ref(builder)
	if isWritten { // the two are one class, which goes by the written one's name
		builder.Name, result = 0, l.Group(facts.OpBoth, l.NameAt(name, 0, 0, facts.Types), result)
	}
	l.add(l.class, builder, option("builderMethodName", "builder"), result).Flags |= facts.Static
	if option("toBuilder", "") == "true" {
		l.add(l.class, builder, "toBuilder", result)
	}
	l.add(builder, builder, option("buildMethodName", "build"), l.Ref(l.class))
	return builder
}

func (l *lombok) builderMethods(builder *lower.Decl) {
	for _, f := range l.fields {
		if f.Is(facts.Static) {
			continue
		}
		builder.Mark(facts.Open, f.has("Singular")) // it adds item() for items, by the rules of English
		name := l.Text(f.Name)
		if prefix := cmp.Or(l.option("Builder", "setterPrefix"), l.option("SuperBuilder", "setterPrefix")); prefix != "" {
			name = prefix + mapFirst(name, unicode.ToUpper)
		}
		l.add(builder, f.Decl, name, l.Ref(builder), f.Type).Value = l.Ref(f.Decl)
	}
}

// extras declares the logger, the class of field names, and canEqual.
func (l *lombok) extras() {
	member := func(kind facts.Kind, space facts.Space, name string) {
		d := l.Anonymous(kind, l.class)
		d.Name, d.Space, d.Flags = l.Str(name), space, facts.Implicit|facts.Exported|facts.Static|facts.Open
		d.Pos = l.class.Pos + 1 // apart from the class's own
	}
	if l.has("Slf4j", "XSlf4j", "Log", "Log4j", "Log4j2", "CommonsLog", "JBossLog", "Flogger", "CustomLog") {
		member(facts.Constant, facts.Values, "log")
	}
	if l.has("FieldNameConstants") {
		member(facts.Type, facts.Types, cmp.Or(l.option("FieldNameConstants", "innerTypeName"), "Fields"))
	}
	if l.has("Data", "EqualsAndHashCode") && !l.written[arity{"canEqual", 1}] {
		l.add(l.class, l.class, "canEqual", l.Builtin("boolean"), l.Builtin("Object"))
	}
}

type renamingKey struct{}

// mayBeGenerated reports whether a lombok.config gives generated members other names than this file knows.
func mayBeGenerated(e *eval.Eval, _ eval.Site, was eval.Def) bool {
	renames := eval.Memo(e.World, renamingKey{}, func() bool {
		return slices.ContainsFunc(e.Manifests("lombok.config"), func(path string) bool {
			settings := e.Manifest(path)
			return slices.ContainsFunc([]string{"accessors.fluent", "accessors.prefix", "noIsPrefix", "log.fieldName", "defaultFinal", "extraPrivate"},
				func(key string) bool { return bytes.Contains(settings, []byte(key)) })
		})
	})
	home := e.File(was.Unit.Source.Path)
	if !renames || home == nil || was.Kind() == facts.Type {
		return false
	}
	content, _ := home.Read(nil)
	return usesLombok(content)
}

func usesLombok(src []byte) bool { return bytes.Contains(src, []byte("lombok.")) }
