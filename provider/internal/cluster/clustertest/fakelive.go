package clustertest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/facts"
)

// FakeLive is a cluster.State that counts its calls, and that a test can change, slow down or make fail.
// Calls are named "get Secret", "list Node", "review update", "discover" and "probe".
type FakeLive struct {
	// Enforces is what EnforcesOwners reports.
	Enforces facts.Answer

	t       testing.TB
	mu      sync.Mutex
	files   *cluster.Files
	calls   map[string]int
	delays  map[string]time.Duration
	failing map[string]bool
	panicky string
}

// EveryCall stands for all calls in Delay and Fail.
const EveryCall = "*"

// NewFakeLive holds the objects of a manifest, and no others.
func NewFakeLive(t testing.TB, manifest string) *FakeLive {
	state := &FakeLive{t: t, calls: map[string]int{}, delays: map[string]time.Duration{}, Enforces: facts.Yes}
	state.Become(manifest)
	return state
}

func (c *FakeLive) change(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

// Become replaces the cluster's objects.
func (c *FakeLive) Become(manifest string) {
	c.change(func() { c.files = Files(c.t, true, manifest) })
}

// Delay slows a call down.
func (c *FakeLive) Delay(call string, by time.Duration) {
	c.change(func() { c.delays[call] = by })
}

// Fail makes one call fail, or with "" none.
func (c *FakeLive) Fail(call string) {
	c.change(func() { c.failing = map[string]bool{call: true} })
}

// Panic makes one call panic.
func (c *FakeLive) Panic(call string) {
	c.change(func() { c.panicky = call })
}

// TakeCalls returns the calls made since it was last called.
func (c *FakeLive) TakeCalls() (calls map[string]int) {
	c.change(func() {
		calls = maps.Clone(c.calls)
		clear(c.calls)
	})
	return calls
}

func (c *FakeLive) call(ctx context.Context, name string) (*cluster.Files, error) {
	c.mu.Lock()
	c.calls[name]++
	files, wait, fails := c.files, c.delays[name]+c.delays[EveryCall], c.failing[name] || c.failing[EveryCall]
	panics := c.panicky == name
	c.mu.Unlock()
	if panics {
		panic("in " + name)
	}
	if fails {
		return nil, errors.New("away")
	}
	if wait == 0 {
		return files, nil
	}
	select {
	case <-time.After(wait):
		return files, nil
	case <-ctx.Done():
		return nil, cluster.ErrLate
	}
}

func kindName(object cluster.Object) string { return reflect.TypeOf(object).Elem().Name() }

// Get implements cluster.State.
func (c *FakeLive) Get(ctx context.Context, namespace, name string, into cluster.Object) error {
	files, err := c.call(ctx, "get "+kindName(into))
	if err != nil {
		return err
	}
	return files.Get(ctx, namespace, name, into)
}

// List implements cluster.State.
func (c *FakeLive) List(ctx context.Context, namespace string, like cluster.Object, visit func(cluster.Object)) error {
	files, err := c.call(ctx, "list "+kindName(like))
	if err != nil {
		return err
	}
	return files.List(ctx, namespace, like, visit)
}

// IsOpenShift implements cluster.State.
func (c *FakeLive) IsOpenShift(ctx context.Context) (bool, error) {
	files, err := c.call(ctx, "discover")
	if err != nil {
		return false, err
	}
	return files.IsOpenShift(ctx)
}

// Allows implements cluster.State.
func (c *FakeLive) Allows(ctx context.Context, right rbac.Right) (bool, error) {
	files, err := c.call(ctx, fmt.Sprint("review ", right.Verb))
	if err != nil {
		return false, err
	}
	return files.Allows(ctx, right)
}

// EnforcesOwners implements cluster.State.
func (c *FakeLive) EnforcesOwners(ctx context.Context) (bool, error) {
	if _, err := c.call(ctx, "probe"); err != nil {
		return false, err
	}
	return c.Enforces == facts.Yes, nil
}
