package judge

import (
	"runtime"

	"github.com/sourcegraph/conc/pool"
)

// Workers returns a pool to judge objects in. A pool reuses its goroutines, which matters here: Rego needs
// a deep stack, and growing a new one for each object costs a tenth of the time.
func (j *Judge) Workers() *pool.ErrorPool {
	// With no network to wait for, more workers would only compete for the processor's cache.
	size := 1 + runtime.GOMAXPROCS(0)
	if !j.options.NoRegistry || j.options.Live != nil {
		size = 16 + 2*runtime.GOMAXPROCS(0)
	}
	return pool.New().WithMaxGoroutines(size).WithErrors().WithFirstError()
}
