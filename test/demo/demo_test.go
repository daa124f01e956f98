package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/raygate/raygate/test/tools"
)

// The demo checks its own verdicts. This keeps it, and examples/, from rotting.
func TestDemo(t *testing.T) {
	var output strings.Builder
	if err := run(t.Context(), newScreen(&output), false); err != nil {
		t.Fatalf("%v\n%s", err, &output)
	}
	if strings.Contains(output.String(), "\x1b") {
		t.Error("output that is no terminal has colour")
	}
	root, err := tools.Root()
	if err != nil {
		t.Fatal(err)
	}
	examples, err := filepath.Glob(filepath.Join(root, "examples", "*.yaml"))
	if err != nil || len(examples) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for _, example := range examples {
		if !strings.Contains(output.String(), "examples/"+filepath.Base(example)) {
			t.Errorf("the demo does not use %s", filepath.Base(example))
		}
	}
}
