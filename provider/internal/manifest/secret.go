package manifest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

// markSecret notes where a Secret, and the anchors that it uses, are written.
func (d *Document) markSecret(node *yamltree.Node) {
	if span := [2]int{node.Offset, yamltree.Source(d.parsed).End(node)}; !slices.Contains(d.secrets, span) {
		d.secrets = append(d.secrets, span)
		node.Walk(func(inner *yamltree.Node) {
			if inner.Kind == yamltree.Alias {
				d.markSecret(inner.Target)
			}
		})
	}
}

// findSecretLines gives the numbers of those lines. A document that could not be read may be a Secret.
func (f *File) findSecretLines() map[int]bool {
	lines := map[int]bool{}
	mark := func(from, to int) {
		for line, last := f.line(from), f.line(to-1); line <= last; line++ {
			lines[line] = true
		}
	}
	for _, document := range f.Documents {
		if document.err != nil {
			mark(document.Offset, document.Offset+len(document.Text))
		}
		for _, span := range document.secrets {
			mark(document.inFile(span[0]), document.inFile(span[1]-1)+1)
		}
	}
	return lines
}

// Redacted is the text with the lines that hold a Secret's content left out.
func (f *File) Redacted() string {
	harmless := regexp.MustCompile(`^[ -]*(apiVersion: v1|kind: Secret|(metadata|data|stringData):|(name|namespace|type): [\w./-]+)?\s*$`)
	var out strings.Builder
	for i, start := range f.lineStarts() {
		end := yamltree.LineEnd(f.Text, start)
		if f.secretLines()[i+1] && !harmless.MatchString(f.Text[start:end]) {
			out.WriteString("# This line holds a Secret's content.")
			start = end
		}
		out.WriteString(f.Text[start:yamltree.NextLine(f.Text, end)])
	}
	return out.String()
}
