// Package fence lets raygate's account dry-run pods and Jobs, and never store one.
//
// A dry run takes the right to create. The chart ships that right bound to nobody, beside a ValidatingAdmissionPolicy
// that refuses every pod and Job of the account. raygate binds itself only while it sees that policy at work.
package fence

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
)

// Name is that of the policy, the ClusterRole and the binding of each. The policy runs after
// mutation, validation and Pod Security, so a pod that reaches it has passed those.
const Name = "raygate-rehearsal"

const (
	// loadTime is twice the second that each API server may take to load a changed policy.
	loadTime        = 2 * time.Second
	recheckInterval = 30 * time.Second
	checkTimeout    = 15 * time.Second
	// maxUnready is limited, so that a broken fence cannot keep the provider down.
	maxUnready = 30 * time.Second
)

var errNotSeen = errors.New("raygate has not seen its fence hold; `raygate doctor` says why")

// Fence knows whether the policy holds. A nil Fence stands for a user, who needs none.
type Fence struct {
	probe   Probe
	logger  *slog.Logger
	started time.Time
	wake    chan struct{}

	holds, hasHeld, leaked atomic.Bool

	// Only Run uses these: the revision that was last read, when it was first read, and when it first refused something.
	lastRevision        string
	firstRead, refusing time.Time
}

// IsPossible is false if the cluster is seen to have no ValidatingAdmissionPolicy.
func IsPossible(ctx context.Context, clients *cluster.Clients) bool {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	served, err := clients.Serves(ctx, admissionv1.SchemeGroupVersion.WithResource("validatingadmissionpolicies"))
	return served || err != nil
}

// New returns a Fence that does not hold until Run has seen it do so.
func New(client kubernetes.Interface, logger *slog.Logger) *Fence {
	return &Fence{probe: Probe{Client: client}, logger: logger, started: time.Now(), wake: make(chan struct{}, 1)}
}

// Err says why no dry run may be made, in words for a workload's author.
func (f *Fence) Err() error {
	if f == nil || f.holds.Load() {
		return nil
	}
	return errNotSeen
}

// Ready holds a new replica back until it can rehearse, so that a rollout lets no workload pass unrehearsed.
func (f *Fence) Ready() error {
	if f == nil || f.hasHeld.Load() || time.Since(f.started) >= maxUnready {
		return nil
	}
	return errNotSeen
}

// Leaked reports that a dry run got through.
func (f *Fence) Leaked() {
	if f != nil {
		f.leaked.Store(true)
		f.holds.Store(false)
		f.Recheck()
	}
}

// Recheck makes Run check the fence now.
func (f *Fence) Recheck() {
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

// Run keeps the right in step with the policy until ctx ends.
func (f *Fence) Run(ctx context.Context) {
	f.watch(ctx)
	changed, complaint := true, ""
	for {
		err := f.check(ctx)
		if ctx.Err() != nil {
			return
		}
		held := f.holds.Swap(err == nil)
		switch {
		case err == nil && !held:
			complaint = ""
			f.hasHeld.Store(true)
			f.logger.Info("the fence holds, so pods are rehearsed")
		case err != nil && err.Error() != complaint:
			complaint = err.Error()
			f.logger.Warn("pods are not rehearsed", "error", err)
		}
		wait := recheckInterval
		if err != nil || changed {
			wait = loadTime
		}
		select {
		case <-f.wake:
			changed = true
		case <-time.After(wait):
			changed = false
		case <-ctx.Done():
			return
		}
	}
}

// check returns nil only on the policy's own refusal. It gives the right up when the API server answers otherwise.
func (f *Fence) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	if err := f.identify(ctx); err != nil {
		return err
	}
	err := f.confirm(ctx)
	if !errors.Is(err, ErrOpen) && !errors.Is(err, errMasked) {
		return err
	}
	f.refusing = time.Time{}
	leakedRevision := ""
	// A revision that the API server may not have loaded yet is not to blame for a leak.
	if f.leaked.Swap(false) && time.Since(f.firstRead) >= loadTime {
		leakedRevision = f.lastRevision
	}
	return errors.Join(err, f.revoke(ctx, leakedRevision))
}

func (f *Fence) confirm(ctx context.Context) error {
	if f.leaked.Load() {
		return errLeaked
	}
	// The API server goes on refusing for a moment after the policy is deleted, so its absence is looked for first.
	revision, readErr := f.revision(ctx)
	if errors.Is(readErr, ErrOpen) {
		return readErr
	}
	if readErr == nil && revision != f.lastRevision {
		f.lastRevision, f.firstRead, f.refusing = revision, time.Now(), time.Time{}
	}
	err := f.probe.Check(ctx)
	switch {
	case err == nil:
		f.sawRefusal()
	case errors.Is(err, errLeaked):
		f.leaked.Store(true)
	case errors.Is(err, ErrNoRight) && readErr != nil:
		return readErr
	case errors.Is(err, ErrNoRight):
		return f.takeRight(ctx, revision)
	}
	return err
}

// takeRight grants the right once the policy has been at work for loadTime, and so is on every API server.
func (f *Fence) takeRight(ctx context.Context, revision string) error {
	if err := f.probe.TryBinding(ctx); err != nil {
		return err
	}
	f.sawRefusal()
	if time.Since(f.refusing) < loadTime {
		return ErrNoRight
	}
	if err := f.grant(ctx, revision); err != nil {
		return err
	}
	// The grant wakes Run, which then tries a pod and a Job.
	return ErrNoRight
}

func (f *Fence) sawRefusal() {
	if f.refusing.IsZero() {
		f.refusing = time.Now()
	}
}

func (f *Fence) identify(ctx context.Context) error {
	if f.probe.Account.Name != "" {
		return nil
	}
	review, err := f.probe.Client.AuthenticationV1().SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	account, isAccount := rbac.AccountOf(review.Status.UserInfo.Username)
	if !isAccount {
		return fmt.Errorf("raygate runs as %q, and the fence is for a ServiceAccount", review.Status.UserInfo.Username)
	}
	f.probe.Account = account
	return nil
}
