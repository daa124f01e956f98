// Command raygate denies or repairs Ray workloads that can never start.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/raygate/raygate/provider/internal/redact"
)

// Exit statuses.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailed   = 2
)

// A command returns one of these once its own output has said what is wrong.
var (
	errFindings   = errors.New("findings at or above the failing severity")
	errIncomplete = errors.New("some input could not be judged")
)

func main() {
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once, even in a blocked read.
	context.AfterFunc(ctx, stop)

	// KubeRay's pod builders print remarks, which would spoil a report. Commands write to the real one.
	root := newRootCommand()
	root.SetOut(os.Stdout)
	os.Stdout, _ = os.OpenFile(os.DevNull, os.O_WRONLY, 0) // Writes to a nil file fail quietly too.

	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, errIncomplete):
		return exitFailed
	}
	for line := range strings.SplitSeq(strings.TrimSpace("raygate: "+redact.URLs(err.Error())), "\n") {
		fmt.Fprintln(os.Stderr, redact.Printable(line))
	}
	return exitFailed
}
