package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

const (
	namespace = "bench"
	secret    = "team-registry"
)

// typical has a head and two worker groups on a private image.
func typical(image string) workload.Ray {
	pod := workload.Pod{Image: image, Secrets: []string{secret}}
	return workload.Ray{Head: pod, Workers: []workload.Pod{pod, pod}}
}

func (b *bench) furnish(ctx context.Context) error {
	if err := b.stack.CreateNamespace(ctx, namespace); err != nil {
		return err
	}
	return b.stack.Apply(ctx, workload.Secret(namespace, secret, "private.test"), workload.Secret(namespace, "other", "hub.test"),
		workload.Account(namespace, "default", secret))
}

func (b *bench) dryRun(ctx context.Context, ray workload.Ray) (stack.Verdict, error) {
	return b.stack.Create(ctx, ray.In(namespace), client.DryRunAll)
}

// admitting is a dry run that must pass cleanly, since a failure can be much quicker.
func (b *bench) admitting(ctx context.Context, ray workload.Ray) func() error {
	return func() error { return clean(b.dryRun(ctx, ray)) }
}

func clean(verdict stack.Verdict, err error) error {
	if err == nil && len(verdict.Findings)+len(verdict.Notes) > 0 {
		return fmt.Errorf("a good workload was %s", verdict)
	}
	return err
}

// setup is what stands between the API server and storage. Gatekeeper is always there.
type setup int

const (
	noConstraints setup = iota
	constraints
	constraintsAndRepair
	// everything is the chart's defaults, which add rehearsal and Events.
	everything
)

// values turn off the parts of the chart that a setup lacks.
func (s setup) values() (values []string) {
	if s < constraints {
		values = append(values, stack.NoConstraints)
	}
	if s < constraintsAndRepair {
		values = append(values, stack.NoWebhook)
	}
	if s < everything {
		values = append(values, stack.NoEvents, stack.NoRehearsal)
	}
	return values
}

// switchTo returns once a workload that needs a repair shows that the setup is in force.
func (b *bench) switchTo(ctx context.Context, want setup) error {
	if err := errors.Join(b.furnish(ctx), b.stack.Provider.Install(ctx, want.values()...)); err != nil {
		return err
	}
	err := process.Await(ctx, "the constraints and the webhook", func() error {
		before, callsErr := b.calls(ctx)
		verdict, err := b.dryRun(ctx, workload.With(workload.Private, "other"))
		after, _ := b.calls(ctx)
		if (len(verdict.Findings) > 0) != (want == constraints) || (len(verdict.Notes) > 0) != (want >= constraintsAndRepair) || (after == before) != (want == noConstraints) {
			return fmt.Errorf("the probe was %s", verdict)
		}
		return errors.Join(err, callsErr)
	})
	if err != nil || want != everything {
		return err
	}
	return b.awaitRehearsal(ctx)
}

// awaitRehearsal waits until a workload's pods are dry-run, which begins only once raygate has seen its fence hold.
func (b *bench) awaitRehearsal(ctx context.Context) error {
	return process.Await(ctx, "a rehearsal", func() error {
		const passed = `raygate_lookups_total{lookup="rehearsal",outcome="passed"}`
		before, _ := b.stack.Provider.Metric(ctx, passed) // The series is absent until the first.
		admitErr := b.admitting(ctx, typical(workload.Private))()
		after, err := b.stack.Provider.Metric(ctx, passed)
		if err == nil && after == before {
			err = errors.New("a good workload was not rehearsed")
		}
		return errors.Join(admitErr, err)
	})
}

func (b *bench) calls(ctx context.Context) (float64, error) {
	return b.stack.Provider.Metric(ctx, stack.LookupCalls)
}

// acrossSetups times the same work about n times in each setup, and returns the samples in the setups' order.
func (b *bench) acrossSetups(ctx context.Context, n int, work func() error, setups ...setup) ([]samples, error) {
	var sides []side
	for _, s := range setups {
		sides = append(sides, side{func() error { return b.switchTo(ctx, s) }, work})
	}
	return alternate(n, sides...)
}

func (b *bench) admission(ctx context.Context) error {
	times, err := b.acrossSetups(ctx, b.requests, b.admitting(ctx, typical(workload.Private)), noConstraints, constraints, constraintsAndRepair, everything)
	if err != nil {
		return err
	}
	base := times[noConstraints]
	b.table.ratio("Dry-run create with everything on / no constraint, p50", times[everything].median(), base.median(), atMost(5.2))
	b.table.ratio("  p99", times[everything].percentile(99), base.percentile(99), target{})
	b.table.ratio("  with the constraints alone, p50", times[constraints].median(), base.median(), target{})
	b.table.ratio("  with them and the repair webhook, p50", times[constraintsAndRepair].median(), base.median(), target{})
	return nil
}

func (b *bench) patch(ctx context.Context) error {
	ray := typical(workload.Private)
	ray.Name = "scaled"
	object := ray.In(namespace)
	if err := errors.Join(b.furnish(ctx), b.stack.Apply(ctx, object)); err != nil {
		return err
	}
	patches := 0
	scale := func() error {
		patches++
		text := fmt.Sprintf(`[{"op": "replace", "path": "/spec/workerGroupSpecs/0/replicas", "value": %d}]`, 2+patches%8)
		return clean(stack.Observe(ctx, func(ctx context.Context) error {
			return b.stack.Client.Patch(ctx, object, client.RawPatch(types.JSONPatchType, []byte(text)))
		}))
	}
	times, err := b.acrossSetups(ctx, b.requests/2, scale, noConstraints, everything)
	if err != nil {
		return err
	}
	b.table.ratio("Replica patch with everything on / no constraint, p50", times[1].median(), times[0].median(), target{})

	before, beforeErr := b.calls(ctx)
	err = inParallel(ctx, b.requests/10, 1, func(context.Context, int) error { return scale() })
	after, afterErr := b.calls(ctx)
	b.table.add(row{"  provider calls", fmt.Sprint(b.requests/10, " patches"), after - before, "", atMost(0)})
	return errors.Join(beforeErr, err, afterErr, b.stack.Client.Delete(ctx, object))
}

// groups gives each worker group an image of its own, which is the most work that a group can bring.
func (b *bench) groups(ctx context.Context) error {
	if err := b.switchTo(ctx, constraints); err != nil {
		return err
	}
	withGroups := func(n int) side {
		ray := workload.With(workload.Private)
		for i := range n {
			ray.Workers = append(ray.Workers, workload.Pod{Image: b.newImage("private.test", fmt.Sprint("group-", i))})
		}
		return side{work: b.admitting(ctx, ray)}
	}
	times, err := alternate(b.requests/10, withGroups(100), withGroups(10), b.deniedGroups(ctx, 100), b.deniedGroups(ctx, 10))
	if err == nil {
		b.table.ratio("100 worker groups / 10, p50", times[0].median(), times[1].median(), linear())
		b.table.ratio("  denied, with a finding in each group", times[2].median(), times[3].median(), linear())
	}
	return err
}

func (b *bench) deniedGroups(ctx context.Context, n int) side {
	ray := workload.With(workload.Private)
	ray.Workers = slices.Repeat([]workload.Pod{{Image: workload.Missing}}, n)
	return side{work: func() error {
		verdict, err := b.dryRun(ctx, ray)
		if err == nil && !verdict.Has(stack.Error, "image-not-found") {
			return fmt.Errorf("a workload with a missing tag was %s", verdict)
		}
		return err
	}}
}

func (b *bench) newImage(host, tag string) string {
	b.stack.Registry.SetTag(host, "team/ray", tag, b.stack.Registry.Image(tag, "amd64"))
	return host + "/team/ray:" + tag
}
