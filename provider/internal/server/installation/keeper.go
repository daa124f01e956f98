package installation

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"

	"github.com/raygate/raygate/provider/internal/server/certs"
)

// The Keeper polls by name, so that its role can name each object and needs no watch.
const (
	pollInterval = 5 * time.Second
	firstRetry   = 500 * time.Millisecond
	passTimeout  = 30 * time.Second
	// maxUnready is how long a new replica stays unready while the installation is
	// incomplete. It is limited so that one bad constraint cannot keep the provider down.
	maxUnready = 30 * time.Second

	fieldManager = "raygate"
)

// Options configures a Keeper.
type Options struct {
	Namespace string
	Client    kubernetes.Interface
	Dynamic   dynamic.Interface
	Certs     *certs.Store
	Logger    *slog.Logger
	// Now defaults to time.Now.
	Now func() time.Time
}

// Keeper makes the cluster and a certs.Store agree with the Spec. Every replica runs one:
// all write the same things, so they need no leader.
type Keeper struct {
	Options
	started   time.Time
	lastErr   atomic.Pointer[error]
	hasSynced atomic.Bool // a pass has succeeded

	ca, clientCA, token rotation
	applied             appliedConstraints
}

// NewKeeper returns a Keeper that has done nothing yet.
func NewKeeper(o Options) *Keeper {
	if o.Now == nil {
		o.Now = time.Now
	}
	k := &Keeper{Options: o, started: o.Now()}
	k.lastErr.Store(new(errors.New("starting")))
	return k
}

// Err is why the last pass failed, or nil.
func (k *Keeper) Err() error {
	return *k.lastErr.Load()
}

// Ready holds a new replica back until enforcement is in place, which is what `helm install --wait` waits for.
func (k *Keeper) Ready() error {
	if k.hasSynced.Load() || k.Now().Sub(k.started) >= maxUnready {
		return nil
	}
	return k.Err()
}

// Run repeats Sync until ctx ends.
func (k *Keeper) Run(ctx context.Context) {
	retry := firstRetry
	for {
		before := k.Err()
		err := k.Sync(ctx)
		if ctx.Err() != nil {
			return
		}
		wait := pollInterval
		if err == nil {
			retry = firstRetry
			if before != nil {
				k.Logger.Info("installation is complete")
			}
		} else {
			wait, retry = retry, min(2*retry, pollInterval)
			if before == nil || before.Error() != err.Error() {
				k.Logger.Warn("installation is incomplete; retrying", "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// Sync makes one pass. It is not safe for concurrent use.
func (k *Keeper) Sync(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()
	err := k.sync(ctx)
	k.lastErr.Store(&err)
	if err == nil {
		k.hasSynced.Store(true)
	}
	return err
}

func (k *Keeper) sync(ctx context.Context) error {
	spec, err := Read(ctx, k.Client, k.Namespace)
	if err != nil {
		return err
	}
	clientErr := wrap("Gatekeeper's CA", k.syncClientCA(ctx, spec.Gatekeeper))
	var webhookErr error
	issued, err := k.certificate(ctx, spec.Certificate)
	if err = wrap("Secret "+spec.Certificate.Secret, err); err == nil {
		k.ca.observe(issued.CA, k.Now())
		err = k.syncProviders(ctx, spec)
		webhookErr = wrap("repair webhook", k.syncWebhook(ctx, spec.Webhook))
		// A certificate from a new CA waits until callers have that CA.
		if k.Certs.ServingExpiry().IsZero() || k.ca.propagated(k.Now()) {
			err = errors.Join(err, k.Certs.SetServing(issued.Cert, issued.Key))
		}
	}
	// New constraints wait for a provider that can answer them. Changes to
	// existing ones do not: going back to audit-only must work when nothing else does.
	providerReady := clientErr == nil && err == nil
	return errors.Join(clientErr, err, webhookErr, k.syncConstraints(ctx, spec.Constraints, providerReady))
}

// wrap says what an error is about. It returns nil for nil.
func wrap(what string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	return nil
}
