package judge

import (
	"cmp"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Workers keeps all cores busy while some objects wait for a registry. Its goroutines last,
// since Rego needs a deep stack, and growing a new one for each object costs a tenth of the time.
type Workers struct {
	jobs  chan func() error
	group errgroup.Group
}

// NewWorkers starts them. Wait ends them.
func NewWorkers() *Workers { return startWorkers(16 + 2*runtime.GOMAXPROCS(0)) }

// workersForFiles are few if no object will wait for a network, since each one's stack competes for the processor's cache.
func (j *Judge) workersForFiles() *Workers {
	if j.options.NoRegistry && j.options.Live == nil {
		return startWorkers(1 + runtime.GOMAXPROCS(0))
	}
	return NewWorkers()
}

func startWorkers(n int) *Workers {
	w := &Workers{jobs: make(chan func() error)}
	for range n {
		w.group.Go(func() (first error) {
			for job := range w.jobs {
				first = cmp.Or(first, job())
			}
			return first
		})
	}
	return w
}

// Go returns once a worker has taken the job.
func (w *Workers) Go(job func() error) { w.jobs <- job }

// Wait returns when all jobs are done, with an error if one had any.
func (w *Workers) Wait() error {
	close(w.jobs)
	return w.group.Wait()
}
