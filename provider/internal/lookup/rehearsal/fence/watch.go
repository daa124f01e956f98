package fence

import (
	"context"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
)

// watch asks for a check whenever the policy, its binding or the role's binding changes, until ctx ends.
func (f *Fence) watch(ctx context.Context) {
	admission, roles := f.probe.Client.AdmissionregistrationV1().RESTClient(), f.probe.Client.RbacV1().RESTClient()
	for _, watched := range []struct {
		client   cache.Getter
		resource string
		object   runtime.Object
	}{
		{admission, "validatingadmissionpolicies", &admissionv1.ValidatingAdmissionPolicy{}},
		{admission, "validatingadmissionpolicybindings", &admissionv1.ValidatingAdmissionPolicyBinding{}},
		{roles, "clusterrolebindings", &rbacv1.ClusterRoleBinding{}},
	} {
		source := cache.NewListWatchFromClient(watched.client, watched.resource, "", fields.OneTermEqualSelector("metadata.name", Name))
		store := cache.NewUndeltaStore(func([]any) { f.Recheck() }, cache.MetaNamespaceKeyFunc)
		go cache.NewReflector(source, watched.object, store, 0).RunWithContext(ctx)
	}
}
