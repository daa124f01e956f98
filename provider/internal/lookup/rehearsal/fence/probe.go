package fence

import (
	"context"
	"errors"
	"fmt"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/raygate/raygate/provider/internal/cluster/rbac"
)

// Mark is in each of the policy's messages. A pod's tolerations come before it, and the rest of what it had become after.
const Mark = "raygate's rehearsal ends here:"

var (
	// ErrOpen says that the policy is absent, or let something through.
	ErrOpen = errors.New("ValidatingAdmissionPolicy " + Name + " does not stop raygate's account")
	// ErrNoRight says that the account may not create pods or Jobs.
	ErrNoRight = errors.New("raygate's account has no right to dry-run pods and Jobs yet")

	errLeaked = fmt.Errorf("%w from creating pods or Jobs", ErrOpen)
	errMasked = errors.New("something other than ValidatingAdmissionPolicy " + Name + " refused the dry run")
)

// Refused reports whether an error is the policy's own refusal.
func Refused(err error) bool {
	return err != nil && strings.Contains(err.Error(), "ValidatingAdmissionPolicy '"+Name+"'") && strings.Contains(err.Error(), Mark)
}

// Unauthorized reports whether a create failed for want of the right, before any admission.
func Unauthorized(err error) bool {
	return apierrors.IsForbidden(err) && strings.Contains(err.Error(), "cannot create resource")
}

// Probe tries the policy with dry runs. Client logs in as Account.
type Probe struct {
	Client  kubernetes.Interface
	Account rbac.Account
}

// Check returns nil if the account has the right to create pods and Jobs, and the policy stops it.
func (p Probe) Check(ctx context.Context) error {
	err := p.tryPodAndJob(ctx)
	// A LimitRange or another policy in raygate's namespace says nothing about the fence, for or against.
	if errors.Is(err, errMasked) {
		return p.TryBinding(ctx)
	}
	return err
}

func (p Probe) tryPodAndJob(ctx context.Context) error {
	meta := metav1.ObjectMeta{GenerateName: "raygate-fence-check-"}
	spec := corev1.PodSpec{
		ServiceAccountName: p.Account.Name, RestartPolicy: corev1.RestartPolicyNever,
		SecurityContext: &corev1.PodSecurityContext{RunAsNonRoot: new(true), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}},
		Containers: []corev1.Container{{Name: "none", Image: "none.invalid/none", SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		}}},
	}
	dryRun := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}
	_, podErr := p.Client.CoreV1().Pods(p.Account.Namespace).Create(ctx, &corev1.Pod{ObjectMeta: meta, Spec: spec}, dryRun)
	job := &batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: spec}}}
	_, jobErr := p.Client.BatchV1().Jobs(p.Account.Namespace).Create(ctx, job, dryRun)
	switch {
	case podErr == nil || jobErr == nil:
		return errLeaked
	case Refused(podErr) && Refused(jobErr):
		return nil
	case Unauthorized(podErr) || Unauthorized(jobErr):
		return ErrNoRight
	}
	return errMasked
}

// TryBinding returns nil if the policy refuses to bind the right to another account.
// That shows the policy at work, and takes neither the right to create pods nor a namespace that admits them.
func (p Probe) TryBinding(ctx context.Context) error {
	bindings := p.Client.RbacV1().ClusterRoleBindings()
	binding, err := bindings.Get(ctx, Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	binding.ResourceVersion = "" // A change since the read is no obstacle to a dry run.
	binding.Subjects = []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: p.Account.Namespace, Name: "raygate-fence-check"}}
	_, err = bindings.Update(ctx, binding, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}})
	switch {
	case err == nil:
		return ErrOpen
	case Refused(err):
		return nil
	case apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err):
		return fmt.Errorf("%w: %w", errMasked, err)
	}
	return err
}
