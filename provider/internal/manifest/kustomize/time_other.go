//go:build !unix

package kustomize

import "time"

// processorTime is the clock's here, which runs on while the process waits.
func processorTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
