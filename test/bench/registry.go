package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

const distance = 100 * time.Millisecond

// distantHost adds a registry that the provider has never met, and gives the bench's secret a login for it.
func (b *bench) distantHost(ctx context.Context, host string) error {
	b.stack.Registry.AddHost(host, registry.Token)
	b.stack.Registry.SetLatency(host, distance)
	return b.stack.Apply(ctx, workload.Secret(namespace, secret, host))
}

func (b *bench) cold(ctx context.Context) error {
	if err := b.switchTo(ctx, constraints); err != nil {
		return err
	}
	var (
		times    samples
		requests int
	)
	for i := range 5 {
		host := fmt.Sprintf("cold-%d.test", i)
		if err := b.distantHost(ctx, host); err != nil {
			return err
		}
		start := time.Now()
		verdict, err := b.dryRun(ctx, typical(host+"/team/ray:2.52.9"))
		times = append(times, time.Since(start))
		if err != nil || !verdict.Has(stack.Error, "image-not-found") {
			return errors.Join(err, fmt.Errorf("a missing tag was %s", verdict))
		}
		requests = max(requests, len(b.stack.Registry.Requests(host)))
	}
	b.table.ratio("Cold denial of a missing tag, slowest of 5 / deadline", slices.Max(times), stack.Shipped().Deadline, target{})
	b.table.add(row{"  registry requests", "token auth, " + brief(distance) + " away", float64(requests), "", target{}})
	return nil
}

func (b *bench) burst(ctx context.Context) error {
	const host = "burst.test"
	if err := errors.Join(b.switchTo(ctx, constraints), b.distantHost(ctx, host)); err != nil {
		return err
	}
	admit, start := b.admitting(ctx, typical(b.newImage(host, "new"))), time.Now()
	if err := inParallel(ctx, b.applies, b.applies, func(context.Context, int) error { return admit() }); err != nil {
		return err
	}
	requests := b.stack.Registry.Requests(host)
	b.table.add(row{
		fmt.Sprintf("Registry lookups for %d simultaneous applies", b.applies),
		fmt.Sprintf("%d requests in %s", len(requests), brief(time.Since(start))), float64(lookups(requests)), "", atMost(1),
	})
	return nil
}

// lookups counts the requests that ask, with a login, whether a manifest exists. Each lookup makes one.
func lookups(requests []registry.Request) (n int) {
	for _, request := range requests {
		if request.Method == http.MethodHead && request.Authorization != "" {
			n++
		}
	}
	return n
}
