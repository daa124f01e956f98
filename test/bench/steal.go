package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/prometheus/procfs"
)

// watchSteal returns a function that says how much of the processors' time a hypervisor has since given to
// other machines. That comes in bursts, which can reach one side of a ratio only. It says nothing outside Linux.
func watchSteal() func() string {
	began := time.Now()
	before, err := stolenSeconds()
	return func() string {
		after, afterErr := stolenSeconds()
		if err != nil || afterErr != nil {
			return ""
		}
		share := (after - before) / time.Since(began).Seconds() / float64(runtime.NumCPU())
		return fmt.Sprintf("\nCPU steal was %.0f%%. Above a few percent, a target may be met or missed by chance.\n", 100*share)
	}
}

func stolenSeconds() (float64, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0, err
	}
	stat, err := proc.Stat()
	return stat.CPUTotal.Steal, err
}
