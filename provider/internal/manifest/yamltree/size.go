package yamltree

import "fmt"

// MaxDocumentBytes bounds a syntax tree, which takes some fifty times the text.
const MaxDocumentBytes = 16 << 20

// TooLarge is the error for a document past that limit, which starts at offset.
func TooLarge(offset int) *Error {
	return &Error{Offset: offset, Cause: fmt.Sprintf("the document is larger than the limit of %d MiB. Split it", MaxDocumentBytes>>20)}
}
