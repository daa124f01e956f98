package report

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// Progress prints at intervals how many objects are checked. A run shorter than one interval prints nothing.
type Progress struct {
	done, total atomic.Int64
	// Stop ends the reporting and clears the line. It may be called again.
	Stop func()
}

// StartProgress reports to w: on a terminal by redrawing one line, and elsewhere by
// adding one every ten seconds.
func StartProgress(w io.Writer, terminal bool) *Progress {
	if terminal {
		return startProgress(w, 500*time.Millisecond, "\r\x1b[K", "")
	}
	return startProgress(w, 10*time.Second, "", "\n")
}

func startProgress(w io.Writer, every time.Duration, erase, end string) *Progress {
	p := &Progress{}
	stop := make(chan struct{})
	var running sync.WaitGroup
	p.Stop = sync.OnceFunc(func() {
		close(stop)
		running.Wait()
	})
	running.Go(func() {
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		last := ""
		for {
			select {
			case <-stop:
				_, _ = io.WriteString(w, last)
				return
			case <-ticker.C:
				line := "Reading..."
				if total := p.total.Load(); total > 0 {
					line = fmt.Sprintf("Checked %d of %d Ray objects...", p.done.Load(), total)
				}
				_, _ = io.WriteString(w, erase+line+end)
				last = erase
			}
		}
	})
	return p
}

// Expect adds n objects to the total.
func (p *Progress) Expect(n int) { p.total.Add(int64(n)) }

// Step counts one object as done.
func (p *Progress) Step() { p.done.Add(1) }
