package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
)

// FenceName is the ValidatingAdmissionPolicy that refuses every pod and Job of raygate's account. It runs
// after mutation, validation and Pod Security, so a pod that reaches it has passed those.
const FenceName = "raygate-rehearsal"

const (
	fenceMark = "raygate's rehearsal ends here:"

	recheckInterval = 30 * time.Second
	retryInterval   = 2 * time.Second
	checkTimeout    = 15 * time.Second
)

// ErrNoFence says that raygate's account could create a pod or a Job.
var ErrNoFence = errors.New("ValidatingAdmissionPolicy " + FenceName + " does not stop raygate's account")

var errNotChecked = errors.New("raygate has not yet seen its fence hold; `raygate doctor` says why")

func isFences(err error) bool {
	return err != nil && strings.Contains(err.Error(), "ValidatingAdmissionPolicy '"+FenceName+"'") && strings.Contains(err.Error(), fenceMark)
}

// CheckFence dry-runs a harmless pod and Job as the account that api logs in as, and expects the fence to refuse both.
func CheckFence(ctx context.Context, api *cluster.Live, account rbac.Account) error {
	meta := metav1.ObjectMeta{GenerateName: "raygate-fence-check-", Namespace: account.Namespace}
	spec := corev1.PodSpec{
		ServiceAccountName: account.Name, RestartPolicy: corev1.RestartPolicyNever,
		SecurityContext: &corev1.PodSecurityContext{RunAsNonRoot: new(true), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}},
		Containers: []corev1.Container{{Name: "none", Image: "none.invalid/none", SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		}}},
	}
	for _, object := range []cluster.Object{
		&corev1.Pod{ObjectMeta: meta, Spec: spec},
		&batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: *spec.DeepCopy()}}},
	} {
		switch err := api.DryRun(ctx, object); {
		case err == nil, apierrors.IsForbidden(err) && strings.Contains(err.Error(), " quota"):
			return ErrNoFence
		case !isFences(err):
			return fmt.Errorf("a dry run did not reach the fence: %w", err)
		}
	}
	return nil
}

// Fence knows whether the policy holds. A nil Fence stands for a user, who needs none.
type Fence struct {
	api    *cluster.Live
	logger *slog.Logger
	// broken is nil while it holds.
	broken atomic.Pointer[error]
}

// NewFence returns a Fence that does not hold until Watch has seen it do so.
func NewFence(api *cluster.Live, logger *slog.Logger) *Fence {
	f := &Fence{api: api, logger: logger}
	f.broken.Store(&errNotChecked)
	return f
}

// Err says why no dry run may be made, in words for a workload's author.
func (f *Fence) Err() error {
	if f == nil {
		return nil
	}
	if broken := f.broken.Load(); broken != nil {
		return *broken
	}
	return nil
}

// breached closes the way at once when a dry run got through.
func (f *Fence) breached() {
	if f != nil && f.broken.Swap(&ErrNoFence) == nil {
		f.logger.Error("rehearsal is off", "error", ErrNoFence)
	}
}

// Watch checks the fence until ctx ends. A check that fails for another reason leaves the last result standing.
func (f *Fence) Watch(ctx context.Context) {
	var account rbac.Account
	var lastCheck time.Time
	var complaint string
	for ticks := time.Tick(retryInterval); ; {
		if f.Err() != nil || time.Since(lastCheck) >= recheckInterval {
			err := f.check(ctx, &account)
			lastCheck = time.Now()
			if err == nil && f.broken.Swap(nil) != nil {
				complaint = ""
				f.logger.Info("the fence holds, so pods are rehearsed")
			} else if errors.Is(err, ErrNoFence) {
				f.breached()
			}
			if err != nil && ctx.Err() == nil && complaint == "" {
				complaint = err.Error()
				f.logger.Warn("could not confirm the rehearsal's fence", "error", err)
			}
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

func (f *Fence) check(ctx context.Context, account *rbac.Account) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	if account.Name == "" {
		user, err := f.api.User(ctx)
		if err != nil {
			return err
		}
		found, isAccount := rbac.AccountOf(user)
		if !isAccount {
			return fmt.Errorf("raygate runs as %q, and the fence is for a ServiceAccount", user)
		}
		*account = found
	}
	return CheckFence(ctx, f.api, *account)
}
