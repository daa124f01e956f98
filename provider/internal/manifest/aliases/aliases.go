// Package aliases limits how much YAML's aliases may add to the input.
package aliases

import (
	"fmt"
	"sync/atomic"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

// Budget lets aliases make any document ten times as large, and has one limit for what they add beyond that.
// It is safe for concurrent use.
type Budget struct{ spent atomic.Int64 }

// Spend lets the aliases of a document be expanded, once. size is that of its text.
func (b *Budget) Spend(tree *yamltree.Document, size int) *yamltree.Error {
	const allowance, largestRequest = 10, 3 << 20
	excess := int64(max(0, tree.AliasBytes-allowance*size))
	if excess > largestRequest {
		return &yamltree.Error{Cause: fmt.Sprintf("aliases expand the document by more than the limit of %d MiB that an API server takes", largestRequest>>20)}
	}
	if b.spent.Add(excess) > yamltree.MaxAliasBytes && excess > 0 {
		b.spent.Add(-excess)
		return &yamltree.Error{Cause: fmt.Sprintf("aliases expand the input by more than the limit of %d MiB", yamltree.MaxAliasBytes>>20)}
	}
	tree.AliasBytes = 0
	return nil
}
