package lookup_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/raygate/raygate/provider/internal/cluster"
	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup"
)

// serviceFor asks no registry, and has a deadline that a busy machine cannot miss.
func serviceFor(t testing.TB, state cluster.State, settings ...func(*config.Config)) *lookup.Service {
	t.Helper()
	options := lookup.Options{State: state, Config: config.Default(), NoRegistry: true}
	options.Config.Deadline.Duration = time.Minute
	for _, set := range settings {
		set(&options.Config)
	}
	service, err := lookup.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(service.Close)
	return service
}

func usualDeadline(c *config.Config) { c.Deadline = config.Default().Deadline }

// keyText puts the key in namespace ml, unless it has one.
func keyText(t testing.TB, key facts.Key) string {
	t.Helper()
	if key.Namespace == "" {
		key.Namespace = "ml"
	}
	text, err := json.Marshal(key)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func answerOf[T any](t testing.TB, service *lookup.Service, key facts.Key) T {
	t.Helper()
	item := service.Answer(t.Context(), []string{keyText(t, key)})[0]
	answer, ok := item.Value.(T)
	if !ok {
		t.Fatalf("got %+v", item)
	}
	return answer
}

func expectSame[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// countingState is a live cluster that a test can change, slow down or take away.
type countingState struct {
	t testing.TB

	mu       sync.Mutex
	files    *cluster.Files
	calls    map[string]int
	delays   map[string]time.Duration
	failing  map[string]bool
	enforces facts.Answer
}

// everyCall stands for all calls in delay and fail.
const everyCall = "*"

func liveState(t testing.TB, manifest string) *countingState {
	state := &countingState{t: t, calls: map[string]int{}, delays: map[string]time.Duration{}, enforces: facts.Yes}
	state.become(manifest)
	return state
}

func (c *countingState) change(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

func (c *countingState) become(manifest string) {
	c.change(func() { c.files = ct.Files(c.t, true, manifest) })
}

func (c *countingState) delay(call string, by time.Duration) {
	c.change(func() { c.delays[call] = by })
}

// fail fails one call, or with "" none.
func (c *countingState) fail(call string) {
	c.change(func() { c.failing = map[string]bool{call: true} })
}

// drain returns the calls made since it was last called.
func (c *countingState) drain() (calls map[string]int) {
	c.change(func() {
		calls = maps.Clone(c.calls)
		clear(c.calls)
	})
	return calls
}

func (c *countingState) call(ctx context.Context, name string) (*cluster.Files, error) {
	c.mu.Lock()
	c.calls[name]++
	files, delay, fails := c.files, c.delays[name]+c.delays[everyCall], c.failing[name] || c.failing[everyCall]
	c.mu.Unlock()
	if fails {
		return nil, errors.New("away")
	}
	if delay == 0 {
		return files, nil
	}
	select {
	case <-time.After(delay):
		return files, nil
	case <-ctx.Done():
		return nil, cluster.ErrLate
	}
}

func kindName(object cluster.Object) string { return reflect.TypeOf(object).Elem().Name() }

func (c *countingState) Get(ctx context.Context, namespace, name string, into cluster.Object) error {
	files, err := c.call(ctx, "get "+kindName(into))
	if err != nil {
		return err
	}
	return files.Get(ctx, namespace, name, into)
}

func (c *countingState) List(ctx context.Context, like cluster.Object, visit func(cluster.Object)) error {
	files, err := c.call(ctx, "list "+kindName(like))
	if err != nil {
		return err
	}
	return files.List(ctx, like, visit)
}

func (c *countingState) IsOpenShift(ctx context.Context) (bool, error) {
	files, err := c.call(ctx, "discover")
	if err != nil {
		return false, err
	}
	return files.IsOpenShift(ctx)
}

func (c *countingState) Allows(ctx context.Context, right cluster.Right) (bool, error) {
	files, err := c.call(ctx, fmt.Sprint("review ", right.Verb))
	if err != nil {
		return false, err
	}
	return files.Allows(ctx, right)
}

func (c *countingState) EnforcesOwners(ctx context.Context) (bool, error) {
	if _, err := c.call(ctx, "probe"); err != nil {
		return false, err
	}
	return c.enforces == facts.Yes, nil
}
