// Command bench measures raygate against its targets. README.md describes each benchmark.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/raygate/raygate/test/stack"
)

// sizes say how much work each benchmark does.
type sizes struct {
	requests, applies, clusters, secrets, manifests int
	duration                                        time.Duration
}

// bench is one run.
type bench struct {
	sizes
	peer peer
	// release is the commit to compare the command line with, and releaseProgram its build.
	release, releaseProgram string
	table                   table
	// stack is nil until a benchmark needs it.
	stack *stack.Stack
}

type benchmark struct {
	name       string
	needsStack bool
	run        func(*bench, context.Context) error
}

// benchmarks are in the order to run them: the command line before a stack competes with it, pressure on a stack of its own, and audit, which fills the cluster, last.
func benchmarks() []benchmark {
	return []benchmark{
		{"check", false, (*bench).check},
		{"files", false, (*bench).files},
		{"memory", false, (*bench).memory},
		{"pressure", false, (*bench).pressure},
		{"admission", true, (*bench).admission},
		{"patch", true, (*bench).patch},
		{"groups", true, (*bench).groups},
		{"provider", true, (*bench).provider},
		{"cold", true, (*bench).cold},
		{"burst", true, (*bench).burst},
		{"audit", true, (*bench).audit},
	}
}

func main() {
	var b bench
	only := flag.String("only", "", "run only these benchmarks, separated by commas: "+strings.Join(names(benchmarks()), ", "))
	flag.IntVar(&b.requests, "requests", 600, "admissions timed for each side of a ratio; slower work takes a fraction")
	flag.IntVar(&b.applies, "applies", 200, "simultaneous applies in burst")
	flag.IntVar(&b.clusters, "clusters", 10_000, "RayClusters in the larger audit; the smaller has a tenth")
	flag.IntVar(&b.secrets, "secrets", 50_000, "unrelated Secrets for one more audit; 0 leaves that out")
	flag.IntVar(&b.manifests, "manifests", 2000, "manifests in the larger check; the smaller has a tenth")
	flag.DurationVar(&b.duration, "duration", 9*time.Second, "load on each endpoint in provider")
	flag.StringVar(&b.release, "release", latestRelease, "the `commit` whose check and audit to compare with; empty leaves that out")
	flag.StringVar(&b.peer.url, "peer-url", "", "also load this external-data provider of yours in provider")
	flag.StringVar(&b.peer.key, "peer-key", "", "the key to ask it")
	flag.StringVar(&b.peer.caFile, "peer-ca", "", "PEM `file` of the CA that signed its certificate")
	flag.StringVar(&b.peer.clientDir, "peer-client-cert", "", "`folder` with tls.crt and tls.key, if it wants a client certificate")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	steal := watchSteal()
	err := b.run(ctx, *only)
	stop()
	if err := errors.Join(err, b.table.write(os.Stdout)); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
	fmt.Print(steal())
}

func (b *bench) run(ctx context.Context, only string) (err error) {
	chosen, err := choose(only)
	if err := errors.Join(err, b.validate(), b.peer.validate()); err != nil {
		return err
	}
	defer func() {
		if b.stack != nil {
			err = errors.Join(err, b.stack.Close())
		}
	}()
	for _, next := range chosen {
		if next.needsStack && b.stack == nil {
			if b.stack, err = stack.Start(ctx, stack.Options{SpareReviews: true, Provider: stack.ProviderOptions{Values: []string{stack.OneReplica}, Shedding: true}, Progress: progress}); err != nil {
				return err
			}
		}
		progress("Running " + next.name)
		if err := next.run(b, ctx); err != nil {
			return fmt.Errorf("%s: %w", next.name, err)
		}
	}
	return nil
}

func (s sizes) validate() error {
	if min(s.requests, s.clusters, s.manifests) < 10 || s.applies < 1 || s.secrets < 0 || s.duration <= 0 {
		return errors.New("-requests, -clusters and -manifests must be at least 10, -applies and -duration positive, and -secrets not negative")
	}
	return nil
}

func choose(only string) ([]benchmark, error) {
	all := benchmarks()
	if only == "" {
		return all, nil
	}
	wanted := strings.Split(only, ",")
	for _, name := range wanted {
		if !slices.Contains(names(all), name) {
			return nil, fmt.Errorf("there is no benchmark %q; choose from %s", name, strings.Join(names(all), ", "))
		}
	}
	return slices.DeleteFunc(all, func(b benchmark) bool { return !slices.Contains(wanted, b.name) }), nil
}

func names(list []benchmark) (names []string) {
	for _, b := range list {
		names = append(names, b.name)
	}
	return names
}

func progress(step string) { fmt.Fprintln(os.Stderr, time.Now().Format(time.TimeOnly), step) }
