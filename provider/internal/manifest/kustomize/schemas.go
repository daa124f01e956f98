package kustomize

import (
	"strings"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

// withoutSchemas empties the schema of each CustomResourceDefinition. No check reads one,
// and copying them is most of kustomize's work in a repository that installs operators.
func withoutSchemas(text string) string {
	var kept strings.Builder
	at := 0
	for _, span := range yamltree.Split(text) {
		if !strings.Contains(span.Text, "\nkind: CustomResourceDefinition") {
			continue
		}
		kept.WriteString(text[at:span.Offset])
		at = span.Offset + len(span.Text)
		// Lines that are indented by more than this belong to a schema.
		schemaIndent := len(text)
		for line := range strings.Lines(span.Text) {
			content := strings.TrimSpace(line)
			indent := strings.Index(line, content)
			if content == "" || indent > schemaIndent {
				continue
			}
			schemaIndent = len(text)
			if content == "openAPIV3Schema:" {
				schemaIndent = indent
			}
			kept.WriteString(line)
		}
	}
	return kept.String() + text[at:]
}
