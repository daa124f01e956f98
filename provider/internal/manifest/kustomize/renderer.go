package kustomize

import (
	"encoding/gob"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// rendererVariable, in the environment, makes the program a renderer.
const rendererVariable = "RAYGATE_KUSTOMIZE_RENDERER"

// The limits of one rendering.
const (
	maxMemory = 512 << 20
	maxStack  = 64 << 20
	// maxTime is the processor's, so that a busy machine gives the same result as an idle one.
	maxTime = 30 * time.Second
)

// This is not left to main, so that every program that can call Render can also be its renderer. Test binaries are among them.
func init() {
	if os.Getenv(rendererVariable) != "" {
		serve()
		os.Exit(0)
	}
}

var errFetch = errors.New("raygate fetches nothing")

type noNetwork struct{}

func (noNetwork) RoundTrip(*http.Request) (*http.Response, error) { return nil, errFetch }

// reply is the renderer's answer to one request.
type reply struct {
	Result Result
	// IsLast says that the process must end, which is the only way to stop a build that has passed a limit.
	IsLast bool
}

// serve answers the requests on standard input, until they end or one passes a limit.
func serve() {
	http.DefaultTransport = noNetwork{}
	debug.SetMaxStack(maxStack)
	// Garbage is collected well before it could count against the limit.
	debug.SetMemoryLimit(maxMemory * 3 / 4)
	requests, results := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var request Request
		if requests.Decode(&request) != nil {
			return
		}
		if answer := buildWithinLimits(request); results.Encode(answer) != nil || answer.IsLast {
			return
		}
	}
}

func buildWithinLimits(request Request) reply {
	built := make(chan Result, 1)
	go func() { built <- build(request) }()
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	ticks, deadline := time.Tick(5*time.Millisecond), processorTime()+maxTime
	for {
		select {
		case result := <-built:
			return reply{Result: result}
		case <-ticks:
		}
		metrics.Read(heap)
		switch {
		case heap[0].Value.Uint64() > maxMemory:
			return reply{Result: failed(request.Folder, fmt.Sprintf("it needs more memory than the limit of %d MiB", maxMemory>>20)), IsLast: true}
		case processorTime() > deadline:
			return reply{Result: failed(request.Folder, fmt.Sprintf("it needs more processor time than the limit of %.0f seconds. %s", maxTime.Seconds(), pipeItIn)), IsLast: true}
		}
	}
}
