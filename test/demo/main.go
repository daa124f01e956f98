// Command demo starts a local stack, applies examples/ with kubectl, and fails if a verdict is not the expected one.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

func main() {
	keep := flag.Bool("keep", false, "keep the stack up until interrupted")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, newScreen(os.Stdout), *keep)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "\nThe demo failed:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out *screen, keep bool) (err error) {
	out.heading("A real API server and the real Gatekeeper, on this machine, with stand-ins for OpenShift's APIs")
	s, err := stack.Start(ctx, stack.Options{OpenShift: true, Progress: out.progress})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	if err := (&tour{s, out}).give(ctx); err != nil {
		return err
	}
	if !keep {
		out.heading("Every verdict was as expected. `make demo KEEP=1` keeps the cluster up for you to try.")
		return nil
	}
	kubectl, err := tools.Path(ctx, tools.Kubectl)
	if err != nil {
		return err
	}
	out.heading("The cluster is up until you press Ctrl-C. In another terminal:")
	out.verbatim("export KUBECONFIG=" + s.Kubeconfig)
	out.verbatim("export PATH=" + filepath.Dir(kubectl) + ":$PATH")
	out.verbatim("kubectl apply -f examples/2-missing-tag.yaml")
	out.text("It has no nodes, so nothing starts, and it reaches only the demo's registry.")
	<-ctx.Done()
	return nil
}
