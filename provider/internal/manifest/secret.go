package manifest

import (
	"regexp"
	"strings"

	"github.com/raygate/raygate/provider/internal/yamltree"
)

// findSecretLines gives the numbers of the lines that Secrets, and the anchors they use, are written on.
func (f *File) findSecretLines() map[int]bool {
	lines := map[int]bool{}
	for _, document := range f.Documents {
		var mark func(*yamltree.Node)
		mark = func(node *yamltree.Node) {
			first, last := f.line(document.Offset+node.Offset), f.line(document.Offset+yamltree.Source(document.Text).End(node)-1)
			for line := first; line <= last; line++ {
				lines[line] = true
			}
			node.Walk(func(inner *yamltree.Node) {
				if inner.Kind == yamltree.Alias {
					mark(inner.Target)
				}
			})
		}
		for _, secret := range document.secrets {
			mark(secret)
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
