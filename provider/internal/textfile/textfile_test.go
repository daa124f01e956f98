package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestEncodeUndoesDecode(t *testing.T) {
	for name, test := range map[string]struct{ data, text string }{
		"empty":                {"", ""},
		"UTF-8":                {"aé", "aé"},
		"UTF-8 with a BOM":     {"\xef\xbb\xbfaé", "aé"},
		"UTF-16 little-endian": {"\xff\xfea\x00\xe9\x00\x3d\xd8\x00\xde", "aé😀"},
		"UTF-16 big-endian":    {"\xfe\xff\x00a\x00\xe9", "aé"},
		"Latin-1 in a comment": {"a # \xe9", "a # \xe9"},
	} {
		text, err := Decode([]byte(test.data))
		if err != nil || text != test.text {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
		if data, err := Encode(text, []byte(test.data)); err != nil || string(data) != test.data {
			t.Errorf("%s: came back as %q, %v", name, data, err)
		}
	}
}

func TestWhatKubectlCannotReadIsRefused(t *testing.T) {
	for name, data := range map[string]string{
		"UTF-32":                    "\xff\xfe\x00\x00a\x00\x00\x00",
		"UTF-16 with no BOM":        "a\x00b\x00",
		"Latin-1 after a UTF-8 BOM": "\xef\xbb\xbfa # \xe9",
	} {
		if _, err := Decode([]byte(data)); !errors.Is(err, ErrEncoding) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestReadGivesValidUTF8(t *testing.T) {
	name := filepath.Join(t.TempDir(), "latin-1.yaml")
	if err := os.WriteFile(name, []byte("a # \xe9"), 0o600); err != nil {
		t.Fatal(err)
	}
	if text, err := Read(name); err != nil || string(text) != "a # \ufffd" {
		t.Errorf("got %q, %v", text, err)
	}
}
