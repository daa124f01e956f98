package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// mostGroups is the largest cluster that raygate judges: with the head, 500 pod templates.
const mostGroups = 499

// gatekeeperMemoryLimit is the limit in Gatekeeper's own chart, in MiB.
const gatekeeperMemoryLimit = 512

func groupsOwn(i int) string { return fmt.Sprint("own-", i) }

// withOwnSecrets is a sound cluster whose groups each have a pull secret and an account of their own.
func withOwnSecrets(groups int) workload.Ray {
	ray := workload.With(workload.Private)
	for i := range groups {
		ray.Workers = append(ray.Workers, workload.Pod{Image: workload.Private, Secrets: []string{groupsOwn(i)}, Account: groupsOwn(i)})
	}
	return ray
}

func (s *site) furnishGroups(ctx context.Context) error {
	if err := s.furnish(ctx); err != nil {
		return err
	}
	return inParallel(ctx, mostGroups, connections, func(ctx context.Context, i int) error {
		return s.stack.Apply(ctx, workload.Secret(namespace, groupsOwn(i), "private.test"), workload.Account(namespace, groupsOwn(i)))
	})
}

// size measures what the largest objects cost, in time and in memory.
func (s *site) size(ctx context.Context) error {
	if err := s.awaitFullVerdicts(ctx, stack.Enforce); err != nil {
		return err
	}
	offering := func(groups int) side {
		return side{work: func() error {
			verdict, err := s.dryRun(ctx, withOwnSecrets(groups))
			if err == nil && (verdict.Denied || verdict.Has(stack.Warning, "workload-too-large") != (groups > mostGroups)) {
				return fmt.Errorf("a sound cluster of %d groups was %s", groups, verdict)
			}
			return err
		}}
	}
	times, err := alternate(rounds, offering(100), offering(mostGroups), offering(1000), offering(2000))
	if err != nil {
		return err
	}
	s.table.ratio("499 groups with a secret and an account each / 100, p50", times[1].median(), times[0].median(), target{})
	s.table.ratio("  1,000, which is past the limit / 100", times[2].median(), times[0].median(), linear())
	gatekeeper, gatekeeperErr := peakMemory(s.stack.Gatekeeper.PID())
	raygate, raygateErr := peakMemory(s.stack.Provider.Replicas[0].PID())
	limit, limitErr := s.memoryLimit(ctx)
	s.table.add(row{"Gatekeeper's memory in all of that, and with 2,000 groups", "highest resident size", gatekeeper, " MiB", atMost(gatekeeperMemoryLimit)})
	s.table.add(row{"  raygate's", "highest resident size", raygate, " MiB", limit})
	return errors.Join(gatekeeperErr, raygateErr, limitErr)
}

// memoryLimit is the limit that the chart gives a replica, in MiB.
func (b *bench) memoryLimit(ctx context.Context) (target, error) {
	var deployment appsv1.Deployment
	if err := b.stack.Client.Get(ctx, client.ObjectKey{Namespace: stack.ProviderNamespace, Name: stack.ProviderName}, &deployment); err != nil {
		return target{}, err
	}
	return atMost(deployment.Spec.Template.Spec.Containers[0].Resources.Limits.Memory().AsApproximateFloat64() / mebibyte), nil
}

// peakMemory is in MiB. It needs Linux.
func peakMemory(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return 0, errors.Join(errors.New("cannot read a process's peak memory"), err)
	}
	kib, err := strconv.ParseFloat(string(match[1]), 64)
	return kib / 1024, err
}
