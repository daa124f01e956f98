package redact

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

// minDistinct is the length from which a value is unlikely to be part of another word by chance.
const minDistinct = 6

var (
	// piece is a word of a command, with the "=" or the option that makes it a value.
	piece = regexp.MustCompile(`(=|\s--?\w[\w-]*\s+)?["']?([^\s"'=:,;&?@{}()\[\]\\-][^\s"'=:,;&?@{}()\[\]\\]*)`)
	// A plainWord may be one of the message's own.
	plainWord  = regexp.MustCompile(`^[A-Z]?[a-z]+$`)
	pathGoesOn = regexp.MustCompile(`^(\[|\.\w)`)
	// A setting is too common to be a secret, and messages need it: "0/3 nodes", "runAsNonRoot=true".
	setting = regexp.MustCompile(`(?i)^(true|false|[\d.]{1,3}|[^\pL\pN]*)$`)
)

// In returns the free text in decoded JSON, whole and in the pieces that a message may quote.
// It leaves out what the object also uses as a name or a key, which findings show anyway.
func In(value any) []string {
	var found collector
	found.collect(value, "", false)
	public := strings.Join(found.public, "\n")
	slices.Sort(found.literals)
	return slices.DeleteFunc(slices.Compact(found.literals), func(literal string) bool {
		return setting.MatchString(literal) || len(spansOf(public, literal, isWhole)) > 0
	})
}

type collector struct{ literals, public []string }

func (c *collector) collect(value any, field string, free bool) {
	switch typed := value.(type) {
	case string:
		c.text(typed, field, free)
	case []any:
		for _, item := range typed {
			c.collect(item, field, free)
		}
	case map[string]any:
		for key, item := range typed {
			if !free {
				c.public = append(c.public, key)
			}
			// In a RayJob's spec, metadata is the job's own free text.
			_, isText := item.(string)
			c.collect(item, key, free || IsField(key) || field == "metadata" && isText && !IsPublic(key))
		}
	}
}

func (c *collector) text(text, field string, free bool) {
	switch {
	case field == corev1.LastAppliedConfigAnnotation:
		// It is the object over again, names and all.
	case free:
		c.literals = append(c.literals, strings.TrimSpace(text))
		c.pieces(text)
	case IsPublic(field), field == "key":
		c.public = append(c.public, Name(text))
		if Name(text) != text {
			c.pieces(text)
		}
	}
	// KubeRay passes these on as JSON, in which each value stands alone.
	var inner map[string]any
	if (field == "runtimeEnvYAML" || field == "serveConfigV2") && yaml.Unmarshal([]byte(text), &inner) == nil {
		c.collect(inner, "", true)
	}
}

func (c *collector) pieces(text string) {
	for _, match := range piece.FindAllStringSubmatch(text, -1) {
		if isValue, text := match[1] != "", match[2]; isValue || len(text) >= minDistinct && !plainWord.MatchString(text) {
			c.literals = append(c.literals, text)
		}
	}
}

// Hider returns a function that blanks the literals, also where a message escapes or shortens them.
func Hider(literals []string) func(message string) string {
	return func(message string) string {
		hidden := make([]bool, len(message))
		for _, literal := range literals {
			quoted := strconv.Quote(literal)
			for _, span := range slices.Concat(spansOf(message, literal, isValue), spansOf(message, quoted[1:len(quoted)-1], isValue), shortened(message, literal)) {
				for i := span[0]; i < span[1]; i++ {
					hidden[i] = true
				}
			}
		}
		var out strings.Builder
		for i := range len(message) {
			if !hidden[i] {
				out.WriteByte(message[i])
			} else if i == 0 || !hidden[i-1] {
				out.WriteString(Hidden)
			}
		}
		return out.String()
	}
}

// spansOf gives the offsets between which text has the literal, where that counts.
func spansOf(text, literal string, counts func(before, literal, after string) bool) (spans [][2]int) {
	for from := 0; literal != ""; {
		at := strings.Index(text[from:], literal)
		if at < 0 {
			break
		}
		at, from = from+at, from+at+len(literal)
		if counts(text[:at], literal, text[from:]) {
			spans = append(spans, [2]int{at, from})
		}
	}
	return spans
}

func isWhole(before, _, after string) bool {
	const inWord = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return !strings.ContainsAny(before[max(len(before)-1, 0):]+after[:min(len(after), 1)], inWord)
}

// isValue spares a plain word in a field's path, and a short one within a sentence, since the rules read those.
func isValue(before, literal, after string) bool {
	long := len(literal) >= minDistinct
	if !plainWord.MatchString(literal) {
		return long || isWhole(before, literal, after)
	}
	inPath := strings.HasSuffix(before, ".") || pathGoesOn.MatchString(after)
	inSentence := strings.HasPrefix(after, " ") && !strings.HasSuffix(before, "=")
	return isWhole(before, literal, after) && !inPath && (long || !inSentence)
}

// shortened finds the start of the literal before "..." or at the end of the message.
func shortened(message, literal string) (spans [][2]int) {
	if len(literal) <= minDistinct {
		return nil
	}
	for _, span := range spansOf(message, literal[:minDistinct], func(before, start, _ string) bool { return isWhole(before, start, "") }) {
		for span[1] < len(message) && span[1]-span[0] < len(literal) && message[span[1]] == literal[span[1]-span[0]] {
			span[1]++
		}
		if rest := strings.TrimLeft(message[span[1]:], " "); rest == "" || strings.HasPrefix(rest, "..") || strings.HasPrefix(rest, "…") {
			spans = append(spans, span)
		}
	}
	return spans
}
