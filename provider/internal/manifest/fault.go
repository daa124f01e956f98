package manifest

import "fmt"

// The codes of faults.
const (
	FileUnreadable   = "file-unreadable"
	FieldInvalid     = "field-invalid"
	FieldUnknown     = "field-unknown"
	KeyDuplicate     = "key-duplicate"
	Unrendered       = "manifest-unrendered"
	ReferenceRenamed = "reference-renamed"
)

// Codes lists them.
func Codes() []string {
	return []string{FileUnreadable, FieldInvalid, FieldUnknown, KeyDuplicate, Unrendered, ReferenceRenamed}
}

// Fault is something wrong in the text of a file or of one object.
type Fault struct {
	Code string
	// Field is empty for the fault of a file.
	Field string
	// Cause says what is wrong and how to mend it, with no full stop at its end.
	Cause string
	Position
}

// IsFatal says that the file or object cannot be judged.
func (f Fault) IsFatal() bool { return f.Code == FileUnreadable || f.Code == FieldInvalid }

// Position is a place in a file. Line and Column start at 1, and are 0 where they are not known.
type Position struct {
	File         string
	Line, Column int
	// Excerpt is the field that is written there, without a value that may be secret.
	Excerpt string
}

// Place is "file:line", or as much of that as is known.
func (p Position) Place() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}
