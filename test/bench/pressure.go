package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// offer is a workload, and whether it could never start.
type offer struct {
	ray    workload.Ray
	broken bool
}

// scenario is a load and a fault, under which no broken workload may pass in silence.
type scenario struct {
	name   string
	offers []offer
	// width is how many are applied at a time.
	width    int
	apiDelay time.Duration
	// otherReplica sends Gatekeeper to another replica than the webhook's, which is the worst that two can do.
	otherReplica bool
	// narrowed sends Gatekeeper only Ray's kinds, so that raygate cannot measure its queue.
	narrowed bool
}

// site is a stack at the shipped time-outs, whose provider reaches the API server through a link.
type site struct {
	*bench
	link *stack.Link
	// hosts counts the registries made so far, so that each scenario meets new ones.
	hosts int
}

func (b *bench) pressure(ctx context.Context) (err error) {
	link, err := stack.NewLink()
	if err != nil {
		return err
	}
	own, err := stack.Start(ctx, stack.Options{Timeouts: stack.Shipped(), Provider: stack.ProviderOptions{Values: []string{stack.OneReplica}, Shedding: true, Detour: link.To}, Progress: progress})
	if err != nil {
		return errors.Join(err, link.Close())
	}
	s := &site{bench: &bench{sizes: b.sizes, stack: own}, link: link}
	defer func() {
		b.table = append(b.table, s.table...)
		err = errors.Join(err, own.Close(), link.Close())
	}()
	if err := s.furnishGroups(ctx); err != nil {
		return err
	}
	return errors.Join(s.runScenarios(ctx, stack.Warn), s.runScenarios(ctx, stack.Enforce), s.size(ctx))
}

// runScenarios has everything on, which is the most work for each admission.
func (s *site) runScenarios(ctx context.Context, mode stack.Mode) error {
	if err := s.stack.Provider.Install(ctx, mode.Values()); err != nil {
		return err
	}
	err := s.awaitRehearsal(ctx)
	for _, next := range s.scenarios() {
		progress(fmt.Sprintf("%s, %s", next.name, mode))
		err = errors.Join(err, s.runScenario(ctx, next, mode))
	}
	return err
}

func (s *site) scenarios() []scenario {
	var mixed, jobs, broken []offer
	for i := range 32 {
		mixed = append(mixed, offerOn("private.test", workload.Cluster, i%2 == 0))
	}
	for i := range 300 {
		jobs = append(jobs, offerOn("private.test", workload.Job, i%5 == 0))
		broken = append(broken, offerOn("private.test", workload.Job, true))
	}
	large := withOwnSecrets(300)
	large.Head.Image = workload.Missing
	return []scenario{
		{name: "API server 2 s slow, 8 at a time", offers: mixed, width: 8, apiDelay: 2 * time.Second},
		{name: "60 registries 300 ms away, 30 at a time", offers: s.onDistantHosts(), width: 30},
		{name: "300 RayJobs, 150 at a time", offers: jobs, width: 150},
		{name: "Gatekeeper narrowed to Ray: 300 broken RayJobs", offers: broken, width: 150, narrowed: true},
		{name: "One RayCluster of 300 groups", offers: []offer{{large, true}}, width: 1},
		{name: "Two replicas: API server 2 s slow", offers: mixed, width: 8, apiDelay: 2 * time.Second, otherReplica: true},
		{name: "Two replicas: 60 registries", offers: s.onDistantHosts(), width: 30, otherReplica: true},
		{name: "Two replicas: 300 RayJobs", offers: jobs, width: 150, otherReplica: true},
	}
}

// offerOn leaves the pull secret to the default account, so that a job's submitter has it too.
func offerOn(host string, kind workload.Kind, broken bool) offer {
	repository := map[bool]string{true: "team", false: "open"}[host == "private.test"]
	pod := workload.Pod{Image: fmt.Sprintf("%s/%s/ray:%s", host, repository, map[bool]string{true: "2.52.9", false: "2.52.0"}[broken])}
	return offer{workload.Ray{Kind: kind, Head: pod, Workers: []workload.Pod{pod}}, broken}
}

// onDistantHosts has a broken workload on each of 60 new registries, and a good one on every fourth.
func (s *site) onDistantHosts() (offers []offer) {
	for i := range 60 {
		s.hosts++
		host := fmt.Sprintf("distant-%d.test", s.hosts)
		s.stack.Registry.AddHost(host, registry.Token)
		s.stack.Registry.SetLatency(host, 300*time.Millisecond)
		offers = append(offers, offerOn(host, workload.Cluster, true))
		if i%4 == 0 {
			offers = append(offers, offerOn(host, workload.Cluster, false))
		}
	}
	return offers
}

// tally is what became of the offers.
type tally struct{ denied, warned, silent, goodDenied, goodWarned int }

func (t *tally) count(o offer, verdict stack.Verdict) {
	warned := len(verdict.Findings) > 0
	switch {
	case o.broken && verdict.Denied:
		t.denied++
	case o.broken && warned:
		t.warned++
	case o.broken:
		t.silent++
	case verdict.Denied:
		t.goodDenied++
	case warned:
		t.goodWarned++
	}
}

func (s *site) runScenario(ctx context.Context, under scenario, mode stack.Mode) (err error) {
	if under.otherReplica {
		stop, startErr := s.stack.Provider.DivertToReplica(ctx)
		if startErr != nil {
			return startErr
		}
		defer stop()
	}
	if err := s.awaitFullVerdicts(ctx, mode); err != nil {
		return err
	}
	if err := s.stack.Gatekeeper.Narrow(ctx, under.narrowed); err != nil {
		return err
	}
	s.link.SetDelay(under.apiDelay)
	var (
		result tally
		mu     sync.Mutex
	)
	waits := s.standBy(ctx)
	err = inParallel(ctx, len(under.offers), under.width, func(ctx context.Context, i int) error {
		next := under.offers[i]
		next.ray.Name = fmt.Sprint("train-", i)
		verdict, err := s.dryRun(ctx, next.ray)
		mu.Lock()
		defer mu.Unlock()
		result.count(next, verdict)
		return err
	})
	waited, waitErr := waits()
	s.link.SetDelay(0)

	figures := fmt.Sprintf("broken: %d denied, %d warned; good: %d warned", result.denied, result.warned, result.goodWarned)
	s.table.add(row{fmt.Sprintf("%s, %s", under.name, mode), figures, float64(result.silent), " silent", atMost(0)})
	s.table.add(row{"  good workloads denied", "", float64(result.goodDenied), "", atMost(0)})
	s.table.add(row{"  an unrelated ConfigMap's longest wait", "median " + brief(waited.median()), slices.Max(waited).Seconds(), " s", target{}})
	return errors.Join(err, waitErr, s.stack.Gatekeeper.Narrow(ctx, false), s.awaitFullVerdicts(ctx, mode))
}

// awaitFullVerdicts waits until a missing tag gets one message and a good workload none, as in calm times.
func (s *site) awaitFullVerdicts(ctx context.Context, mode stack.Mode) error {
	return process.Await(ctx, "full verdicts", func() error {
		shedding, metricErr := s.stack.Provider.Metric(ctx, "raygate_shedding")
		bad, err := s.dryRun(ctx, workload.With(workload.Missing))
		if shedding > 0 || len(bad.Findings) != 1 || bad.Findings[0].Code != "image-not-found" || bad.Denied != (mode == stack.Enforce) {
			return fmt.Errorf("raygate_shedding is %v, and a missing tag was %s", shedding, bad)
		}
		return errors.Join(metricErr, err, s.admitting(ctx, typical(workload.Private))())
	})
}

// standBy offers a ConfigMap again and again. The function that it returns stops that, and gives the time of each.
func (s *site) standBy(ctx context.Context) func() (samples, error) {
	stop, done := make(chan struct{}), make(chan error, 1)
	var times samples
	go func() {
		for {
			objects, err := stack.Decode([]byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: bystander, namespace: " + namespace + "}}"))
			began := time.Now()
			if err == nil {
				err = s.stack.Client.Create(ctx, objects[0], client.DryRunAll)
			}
			times = append(times, time.Since(began))
			select {
			case <-time.After(100 * time.Millisecond):
				if err == nil {
					continue
				}
			case <-stop:
			}
			done <- err
			return
		}
	}()
	return func() (samples, error) {
		close(stop)
		err := <-done
		return times, err
	}
}
