// Package kustomize renders kustomizations with kustomize's own code. It fetches nothing, runs nothing
// that they name, keeps to limits on size, memory and time, and never repeats their content in an error.
package kustomize

import (
	"path/filepath"
	"runtime"
	"slices"

	"github.com/sourcegraph/conc"
	"sigs.k8s.io/kustomize/api/konfig"
)

// Request names a kustomization. All paths in this package are absolute, with their links resolved.
type Request struct {
	Folder string
	// Within are folders whose files it may read, beside those of the kustomizations that it includes.
	Within []string
	// Edits stand in for the content of files, by path.
	Edits map[string][]byte
}

// Result is what a kustomization gives without its Gaps, unless it has a Failure.
type Result struct {
	// Objects leave out CustomResourceDefinitions, which no check reads and which are slow to write out.
	Objects []Object
	// Files are those that were read as YAML, and not as a generator's values.
	Files   []string
	Gaps    []Gap
	Failure *Problem
}

// Object is one that was rendered.
type Object struct {
	YAML string
	// Source is the file that it was made from, or "" for a generated one.
	Source string
}

// Problem is something that stands in the way of a rendering.
type Problem struct {
	File string
	// Line is 0 if it is not known.
	Line int
	// Cause is safe to print, and has no full stop at its end.
	Cause string
	// Mistake says that it is wrong wherever it is rendered, and not only for want of a network, a plugin or a secret.
	Mistake bool
}

// Gap is a part of a kustomization that was left out.
type Gap struct {
	Problem
	Lacks Lack
}

// Lack is what a rendering may lack because of a Gap.
type Lack int

// With LacksValues, the generated object has the annotation Unfilled.
const (
	LacksValues Lack = iota
	LacksObjects
	LacksEdits
)

// Unfilled is the annotation on a Secret or ConfigMap whose generator names a file that is absent.
const Unfilled = "raygate.io/unfilled"

// IsKustomization says whether kustomize would take the file as its folder's kustomization.
func IsKustomization(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(name))
}

// Render gives a result for each request.
func Render(requests []Request) []Result {
	const mostProcesses = 4 // Each may take maxMemory.
	results, waiting := make([]Result, len(requests)), make(chan int, len(requests))
	for i := range requests {
		waiting <- i
	}
	close(waiting)
	var workers conc.WaitGroup
	for range min(len(requests), runtime.GOMAXPROCS(0), mostProcesses) {
		workers.Go(func() {
			var renderer process
			defer renderer.stop()
			for i := range waiting {
				results[i] = renderer.render(requests[i])
			}
		})
	}
	workers.Wait()
	return results
}
