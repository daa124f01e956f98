package facts

// Unrendered says what will change in a manifest before a cluster gets it. The zero value means nothing will.
// It is no answer to a lookup: the command line passes it to the template as an option of the review.
type Unrendered struct {
	// Fields are in the order of the text, and a field with several placeholders is listed for each.
	Fields []PlaceholderField `json:"fields,omitempty"`
	// PatchedBy is the folder of a kustomization that could not be rendered in full, and may change the object.
	PatchedBy string `json:"patchedBy,omitempty"`
}

// IsZero says that the cluster will get the manifest as it is.
func (u Unrendered) IsZero() bool { return len(u.Fields) == 0 && u.PatchedBy == "" }

// PlaceholderField is a field whose written value is not the one that the cluster will get.
type PlaceholderField struct {
	// Field is spelt as in a finding: spec.containers[0].image.
	Field string `json:"field"`
	// Value is the field's text, as written.
	Value string `json:"value"`
	// Placeholder is such as ${TAG}.
	Placeholder string `json:"placeholder"`
}
