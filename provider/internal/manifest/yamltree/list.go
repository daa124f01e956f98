package yamltree

import (
	"strings"
)

// SplitList cuts the items out of a document that has a top-level `items`, without parsing it, so that a long List
// need never be in memory as one tree. rest is the document without them. A YAML item keeps its dash, and so parses as a list of one.
func SplitList(span Span) (rest string, items []Span) {
	split := yamlItems
	if looksLikeJSON(span.Text) {
		split = jsonItems
	}
	bounds := split(span.Text)
	if len(bounds) == 0 {
		return span.Text, nil
	}
	for _, item := range bounds {
		items = append(items, Span{Text: span.Text[item[0]:item[1]], Offset: span.Offset + item[0]})
	}
	return span.Text[:bounds[0][0]] + span.Text[bounds[len(bounds)-1][1]:], items
}

func yamlItems(text string) (bounds [][2]int) {
	inItems, dash := false, ""
	for at := 0; at < len(text); at = NextLine(text, at) {
		line := text[at:LineEnd(text, at)]
		content := strings.TrimLeft(line, " ")
		switch {
		case !inItems:
			inItems = strings.TrimRight(line, " \t") == "items:"
			continue
		case content == "" || content[0] == '#':
			continue
		case dash == "" && content[0] == '-':
			dash = line[:len(line)-len(content)+1]
		}
		if dash != "" && strings.HasPrefix(line, dash) {
			bounds = append(bounds, [2]int{at, at})
		} else if dash == "" || line[0] != ' ' {
			break
		}
		bounds[len(bounds)-1][1] = NextLine(text, at)
	}
	return bounds
}

func jsonItems(text string) (bounds [][2]int) {
	source := Source(text)
	for at := source.Skip(strings.IndexByte(text, '{')+1, Blanks); source.Is(at, `"`); {
		value := source.Skip(QuoteEnd(text, at), Blanks+":")
		if strings.HasPrefix(text[at:], `"items"`) && source.Is(value, "[") {
			for at = source.Skip(value+1, Blanks); source.Is(at, "{"); {
				end := jsonEnd(text, at)
				bounds, at = append(bounds, [2]int{at, end}), source.Skip(end, Blanks+",")
			}
			break
		}
		at = source.Skip(jsonEnd(text, value), Blanks+",")
	}
	return bounds
}

// jsonEnd is the offset just past the JSON value that starts at offset at. It does not check that the value is valid.
func jsonEnd(text string, at int) int {
	for depth := 0; at < len(text); {
		switch text[at] {
		case '"':
			at = QuoteEnd(text, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		at++
		if depth <= 0 && Source(text).Is(at-1, `"}],`) {
			break
		}
	}
	return at
}
