package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"

	"ripple/internal/data/text"

	"github.com/pelletier/go-toml/v2"
)

const maxDocumentSize = 32 << 20

// Document is a TOML file other than the settings, read as tolerantly as they are.
type Document struct {
	name string
	src  []byte
}

// Decode reads a document into the struct that value points to, whose fields have toml tags.
// An error names the line, and for an unknown key the nearest known one.
func Decode(name string, from io.Reader, value any) (Document, error) {
	src, err := decodeText(name, from, maxDocumentSize)
	if err != nil {
		return Document{}, err
	}
	if err := toml.Unmarshal(src, new(map[string]any)); err != nil {
		return Document{}, explain(name, src, err)
	}
	err = toml.NewDecoder(bytes.NewReader(src)).DisallowUnknownFields().Decode(value)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		row, _ := unknown.Errors[0].Position()
		err = fmt.Errorf("%s:%d: %s", name, row, unknownKey(reflect.TypeOf(value), unknown.Errors[0].Key()))
	} else if mismatch, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, _ := mismatch.Position()
		err = fmt.Errorf("%s:%d: this takes %s", name, row, wantedKind(mismatch.Error()))
	} else if err != nil {
		err = fmt.Errorf("%s: a value is of the wrong kind; it takes %s", name, wantedKind(err.Error()))
	}
	return Document{name, src}, err
}

// Errorf returns an error that starts with the document's name, and with the first line that holds near, if one does.
func (d Document) Errorf(near, format string, args ...any) error {
	place := d.name
	if before, _, found := bytes.Cut(d.src, []byte(near)); found && near != "" {
		place += fmt.Sprintf(":%d", bytes.Count(before, []byte("\n"))+1)
	}
	return fmt.Errorf("%s: %w", place, fmt.Errorf(format, args...))
}

// unknownKey words the first part of a dotted key that names no field of a type.
func unknownKey(t reflect.Type, key []string) string {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	var names []string
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		if strings.EqualFold(name, key[0]) && len(key) > 1 {
			return unknownKey(field.Type, key[1:])
		} else if name != "" && name != "-" {
			names = append(names, name)
		}
	}
	if near := text.Nearest(key[0], names); near != "" {
		return fmt.Sprintf("no key named %q; did you mean %q?", key[0], near)
	}
	return fmt.Sprintf("no key named %q here; the keys are %s", key[0], strings.Join(names, ", "))
}

var goType = regexp.MustCompile(`(\[\d*\])?(string|int)$`)

// wantedKind turns the decoder's message, which ends in a Go type, into the words of the file's author.
func wantedKind(message string) string {
	switch match := goType.FindStringSubmatch(message); {
	case match == nil:
		return "another kind of value; a repeated table is written [[name]]"
	case match[1] != "":
		return "a list in square brackets"
	case match[2] == "int":
		return "a whole number, without quotes"
	}
	return "text in double quotes"
}
