// Package textfile turns the bytes of users' files into text as kubectl does, and back.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte-order mark, as a character.
const BOM = "\ufeff"

// ErrEncoding is Decode's error for a file that kubectl could not read either.
var ErrEncoding = errors.New("it is neither UTF-8 nor UTF-16 with a byte-order mark. Save it as UTF-8")

// Read returns a file's text as valid UTF-8, with U+FFFD for bytes that were not.
func Read(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	text, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return []byte(strings.ToValidUTF8(text, string(utf8.RuneError))), nil
}

// Decode reads data in the encoding that its byte-order mark names, and drops the mark.
// With no mark, data is UTF-8. kubectl then tolerates invalid bytes, such as Latin-1 in a
// comment; they stay in the text, so that Encode can write them back.
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	// YAML and JSON allow no NUL. UTF-32, and UTF-16 with no mark, are full of them.
	if err != nil || bytes.IndexByte(text, 0) >= 0 || bytes.HasPrefix(data, []byte(BOM)) && !utf8.Valid(text) {
		return "", ErrEncoding
	}
	return string(text), nil
}

// Encode gives text the encoding and the byte-order mark of the file that held original.
func Encode(text string, original []byte) ([]byte, error) {
	switch {
	case bytes.HasPrefix(original, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case bytes.HasPrefix(original, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case bytes.HasPrefix(original, []byte(BOM)):
		return []byte(BOM + text), nil
	}
	return []byte(text), nil
}
