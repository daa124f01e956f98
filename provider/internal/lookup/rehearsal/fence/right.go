package fence

import (
	"context"
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
)

// leakedAnnotation, on the role's binding, names a revision of the fence that let a pod or a Job through.
// No replica takes the right under that revision, though its own probes may look sound.
const leakedAnnotation = "raygate.io/leaked-through"

// revision names the present state of the policy and of its binding. It fails with ErrOpen if either is absent.
func (f *Fence) revision(ctx context.Context) (string, error) {
	policy, policyErr := f.probe.Client.AdmissionregistrationV1().ValidatingAdmissionPolicies().Get(ctx, Name, metav1.GetOptions{})
	binding, bindingErr := f.probe.Client.AdmissionregistrationV1().ValidatingAdmissionPolicyBindings().Get(ctx, Name, metav1.GetOptions{})
	for _, err := range []error{policyErr, bindingErr} {
		if apierrors.IsNotFound(err) {
			return "", ErrOpen
		}
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%s/%d %s/%d", policy.UID, policy.Generation, binding.UID, binding.Generation), nil
}

// grant makes raygate's account the binding's subject, unless that revision of the fence has leaked.
func (f *Fence) grant(ctx context.Context, revision string) error {
	return f.editBinding(ctx, func(binding *rbacv1.ClusterRoleBinding) error {
		if binding.Annotations[leakedAnnotation] == revision {
			return fmt.Errorf("%w: as it now stands, it has let a pod or a Job through. Mend it, or remove annotation %s from ClusterRoleBinding %s",
				ErrOpen, leakedAnnotation, Name)
		}
		delete(binding.Annotations, leakedAnnotation)
		binding.Subjects = []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: f.probe.Account.Namespace, Name: f.probe.Account.Name}}
		return nil
	})
}

// revoke leaves the binding with no subject. If leaked is not empty, it is the revision that let a pod or a Job through.
func (f *Fence) revoke(ctx context.Context, leaked string) error {
	return f.editBinding(ctx, func(binding *rbacv1.ClusterRoleBinding) error {
		binding.Subjects = nil
		if leaked != "" {
			metav1.SetMetaDataAnnotation(&binding.ObjectMeta, leakedAnnotation, leaked)
		}
		return nil
	})
}

func (f *Fence) editBinding(ctx context.Context, edit func(*rbacv1.ClusterRoleBinding) error) error {
	bindings := f.probe.Client.RbacV1().ClusterRoleBindings()
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored, err := bindings.Get(ctx, Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		edited := stored.DeepCopy()
		if err := edit(edited); err != nil || equality.Semantic.DeepEqual(stored, edited) {
			return err
		}
		_, err = bindings.Update(ctx, edited, metav1.UpdateOptions{FieldManager: "raygate"})
		return err
	})
}
