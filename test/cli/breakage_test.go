package cli_test

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"
)

// misspellings are what may be written in place of a secret value. Parsers quote most of them back.
var misspellings = []string{
	"*SECRET", "&SECRET", "!SECRET x", "!!int SECRET", "!!binary SECRET!", "!!timestamp SECRET", `"SECRET`, `"\qSECRET"`, "@SECRET",
	"[SECRET]", "{SECRET}", "{a: SECRET}", "{[SECRET]: a}", "{{ SECRET }}", "{~: SECRET}", "a: SECRET", "|SECRET", "a,SECRET", "a$SECRET", "${A:-SECRET}", "NUMBER",
}

// lineBreakages each spoil one line.
var lineBreakages = []func(line string) string{
	func(string) string { return "" },
	func(line string) string { return line + line },
	func(line string) string { return line + strings.Replace(line, "SECRET", "SECRET2", 1) },
	func(line string) string { return " " + line },
	func(line string) string { return "    " + line },
	func(line string) string { return strings.TrimPrefix(line, "  ") },
	func(line string) string { return "\t" + strings.TrimLeft(line, " ") },
	func(line string) string { return "---\n" + line },
	func(line string) string { return strings.Replace(line, ": ", ":", 1) },
	func(line string) string { return strings.Replace(line, ": ", "=", 1) },
	func(line string) string { return strings.Replace(line, ": ", "s: ", 1) },
	func(line string) string { return strings.Replace(line, "- ", "  ", 1) },
	func(line string) string { return strings.Replace(line, "=", ":", 1) },
	func(line string) string { return strings.Replace(line, " |", "", 1) },
	func(line string) string { return collectionKey.ReplaceAllString(line, "$1 SECRET\n") },
}

// collectionKey is the line above a mapping or a list in which secrets belong.
var collectionKey = regexp.MustCompile(`((?:env|rayStartParams|redisPassword|data|stringData|literals|user):)\n`)

// restylings save a whole file in another way.
var restylings = []func(text string) string{
	func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
	func(text string) string { return strings.ReplaceAll(text, "\n", " ") },
	func(text string) string { return asJSON(text, json.Marshal) },
	func(text string) string { return "--- " + strings.ReplaceAll(asJSON(text, json.Marshal), `":`, `": `) },
	func(text string) string {
		return asJSON(text, func(value any) ([]byte, error) { return json.MarshalIndent(value, "", "  ") })
	},
	func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	},
}

// asJSON leaves text that does not parse as it is.
func asJSON(text string, marshal func(any) ([]byte, error)) string {
	var value any
	if yaml.Unmarshal([]byte(text), &value) != nil {
		return text
	}
	encoded, _ := marshal(value) // It was decoded from JSON.
	return string(encoded)
}

// broken gives copies of the text with the secrets planted: one in each style, and count that have a mistake.
func broken(random *rand.Rand, text string, count int) []string {
	copies := []string{plant(text)}
	for _, restyle := range restylings {
		copies = append(copies, restyle(plant(text)))
	}
	for range count {
		spoilt := plant(spoil(random, text))
		if random.IntN(4) == 0 {
			spoilt = pick(random, restylings)(spoilt)
		}
		copies = append(copies, spoilt)
	}
	return copies
}

// wholeValue is a secret that is all of a field's value or of an item.
var wholeValue = regexp.MustCompile(`([:-] )(SECRET|BASE64)\b`)

func spoil(random *rand.Rand, text string) string {
	for {
		lines := slices.Collect(strings.Lines(text))
		at := random.IntN(len(lines))
		switch line := lines[at]; random.IntN(8) {
		case 0:
			// Not within a login: what is left of "alice:x@host/image" may be a valid image's name.
			lines = append(lines[:at], line[:random.IntN(len(line))])
			if strings.Contains(line, "@") {
				lines = lines[:at]
			}
		case 1, 2, 3, 4:
			lines[at] = pick(random, lineBreakages)(line)
		default:
			lines[at] = wholeValue.ReplaceAllString(line, "${1}"+strings.ReplaceAll(pick(random, misspellings), "$", "$$"))
		}
		if spoilt := strings.Join(lines, ""); spoilt != text {
			return spoilt
		}
	}
}

func pick[T any](random *rand.Rand, all []T) T { return all[random.IntN(len(all))] }
