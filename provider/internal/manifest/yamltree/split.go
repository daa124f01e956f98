package yamltree

import (
	"encoding/json"
	"strings"

	"github.com/raygate/raygate/provider/internal/textfile"
)

// Span is the text of one document, and where it starts in its file.
type Span struct {
	Text   string
	Offset int
}

// Split cuts a file into documents as kubectl does: at lines of "---", and between
// JSON values. A syntax error in one document therefore leaves the others readable.
func Split(text string) []Span {
	var spans []Span
	add := func(from, to int) {
		// Files that were joined with cat have a byte-order mark before each of them.
		if strings.HasPrefix(text[from:to], textfile.BOM) {
			from += len(textfile.BOM)
		}
		if hasContent(text[from:to]) {
			spans = append(spans, splitJSON(Span{Text: text[from:to], Offset: from})...)
		}
	}
	from := 0
	for at := 0; at < len(text); {
		next := NextLine(text, at)
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(text[at:next], textfile.BOM), "---"); ok {
			switch after := strings.TrimSpace(rest); {
			case after == "" || after[0] == '#':
				add(from, at)
				from = next
			case rest[0] == ' ' || rest[0] == '\t':
				add(from, at)
				from = at
			}
		}
		at = next
	}
	add(from, len(text))
	return spans
}

// hasContent reports whether text holds more than comments, directives and end markers.
func hasContent(text string) bool {
	for at := 0; at < len(text); {
		next := NextLine(text, at)
		line := strings.TrimSpace(text[at:next])
		directive := strings.HasPrefix(line, "%YAML") || strings.HasPrefix(line, "%TAG")
		if line != "" && line[0] != '#' && line != "..." && !directive {
			return true
		}
		at = next
	}
	return false
}

func looksLikeJSON(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{")
}

// splitJSON separates objects written one after another, as jq prints them.
func splitJSON(span Span) []Span {
	var spans []Span
	// The scan spares a lone value, however long, the decoder's copies.
	for looksLikeJSON(span.Text) && looksLikeJSON(span.Text[jsonEnd(span.Text, strings.IndexByte(span.Text, '{')):]) {
		decoder := json.NewDecoder(strings.NewReader(span.Text))
		if decoder.Decode(new(json.RawMessage)) != nil {
			break
		}
		end := int(decoder.InputOffset())
		if !looksLikeJSON(span.Text[end:]) {
			break
		}
		spans = append(spans, Span{Text: span.Text[:end], Offset: span.Offset})
		span = Span{Text: span.Text[end:], Offset: span.Offset + end}
	}
	return append(spans, span)
}

// LineStart is the offset of the line that holds offset at.
func LineStart[T ~string](text T, at int) int {
	return strings.LastIndexAny(string(text[:at]), "\r\n") + 1
}

// LineEnd is the offset of the first line break at or after offset at, or the text's length.
func LineEnd[T ~string](text T, at int) int {
	if i := strings.IndexAny(string(text[at:]), "\r\n"); i >= 0 {
		return at + i
	}
	return len(text)
}

// NextLine is the offset just past the line break that LineEnd finds.
func NextLine[T ~string](text T, at int) int {
	end := LineEnd(text, at)
	if strings.HasPrefix(string(text[end:]), "\r\n") {
		return end + 2
	}
	return min(end+1, len(text))
}
