package lookup_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/raygate/raygate/provider/internal/lookup"
)

func malformedKeys() map[string]string {
	return map[string]string{
		``:                  "not a lookup's JSON object",
		`a.test/ray:1`:      "not a lookup's JSON object",
		`null`:              `unknown lookup ""`,
		`{"lookup":"pull"}`: `needs "namespace"`,
		`{"lookup":"pullSecret","namespace":"ml"}`:         `needs "name"`,
		`{"lookup":"pull","namespace":"ml","imgae":"x"}`:   `"imgae"`,
		`{"lookup":"pull","namespace":"ml","period":1e99}`: "period",
		`{"lookup":"pull","namespace":"ml"}}`:              "text after",
	}
}

func TestParseKeySaysWhatIsWrong(t *testing.T) {
	for text, want := range malformedKeys() {
		if _, err := lookup.ParseKey(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseKey(%q) = %v, want an error with %q", text, err, want)
		}
	}
}

// Whatever is accepted is one JSON value, and means the same once written out again.
func FuzzParseKey(f *testing.F) {
	for text := range malformedKeys() {
		f.Add(text)
	}
	f.Add(`{"lookup":"pull","namespace":"ml","request":"u","image":"","secrets":[""],"otherAccounts":[],"newAccount":true}`)
	f.Add(` {"lookup":"finalizerRBAC","namespace":"ml","resource":"rayjobs","period":-1,"name":"\ud800"} `)
	f.Add("{\"lookup\":\"cluster\",\"namespace\":\"ml\"}\f")
	f.Fuzz(func(t *testing.T, text string) {
		key, err := lookup.ParseKey(text)
		if err != nil {
			return
		}
		if !json.Valid([]byte(text)) || key.Namespace == "" {
			t.Fatalf("accepted %q", text)
		}
		written, err := json.Marshal(key)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := lookup.ParseKey(string(written)); err != nil || !cmp.Equal(key, again, cmpopts.EquateEmpty()) {
			t.Fatalf("%q became %+v, then %+v (%v)", text, key, again, err)
		}
	})
}
