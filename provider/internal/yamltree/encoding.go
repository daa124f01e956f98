// Package yamltree parses YAML and JSON into the values that kubectl would send,
// and remembers where in the text each of them was written.
package yamltree

import (
	"bytes"
	"errors"
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const byteOrderMark = "\ufeff"

// Encoding is how a file stores its text. The zero value is UTF-8.
type Encoding struct {
	wide encoding.Encoding
}

// Decode returns data as UTF-8. A byte-order mark stays in the text, and so do the
// stray bytes of a UTF-8 file, so that Encode gives the same data back.
func Decode(data []byte) (string, Encoding, error) {
	var order unicode.Endianness
	switch {
	case len(data) < 2:
		return string(data), Encoding{}, nil
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(data, []byte("\x00\x00")):
		return "", Encoding{}, errors.New("the file is UTF-32 or is not text. Save it as UTF-8")
	case bytes.HasPrefix(data, []byte("\xff\xfe")), data[1] == 0:
		order = unicode.LittleEndian
	case bytes.HasPrefix(data, []byte("\xfe\xff")), data[0] == 0:
		order = unicode.BigEndian
	default:
		return string(data), Encoding{}, nil
	}
	if len(data)%2 != 0 {
		return "", Encoding{}, errors.New("the file starts as UTF-16 and has an odd number of bytes. Save it as UTF-8")
	}
	wide := unicode.UTF16(order, unicode.IgnoreBOM)
	text, err := wide.NewDecoder().Bytes(data)
	if err != nil {
		return "", Encoding{}, fmt.Errorf("reading UTF-16: %w", err)
	}
	return string(text), Encoding{wide: wide}, nil
}

// Encode is the reverse of Decode.
func (e Encoding) Encode(text string) ([]byte, error) {
	if e.wide == nil {
		return []byte(text), nil
	}
	return e.wide.NewEncoder().Bytes([]byte(text))
}

// IsUTF16 reports whether the file takes two bytes a character.
func (e Encoding) IsUTF16() bool { return e.wide != nil }
