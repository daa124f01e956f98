package cluster

import (
	"context"
	"path"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/provider/internal/cluster/rbac"
)

// DryRun offers a new object, as the account unless that is zero, and stores nothing. If it is admitted,
// object becomes what would be stored. Unlike State's errors, this one is the API server's own.
func (l *Live) DryRun(ctx context.Context, object Object, as rbac.Account) error {
	kind, root := kindOf(object), "/apis"
	if kind.group == "" {
		root = "/api"
	}
	request := l.client.Post().AbsPath(path.Join(root, kind.group, kind.version)).Namespace(object.GetNamespace()).Resource(kind.resource)
	if as != (rbac.Account{}) {
		request.SetHeader(authenticationv1.ImpersonateUserHeader, as.User())
	}
	return l.do(ctx, request.Param("dryRun", metav1.DryRunAll).Body(object)).Into(object)
}

// MayImpersonate says whether the caller may act as the account.
func (l *Live) MayImpersonate(ctx context.Context, account rbac.Account) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{}
	review.Spec.ResourceAttributes = &authorizationv1.ResourceAttributes{
		Verb: "impersonate", Resource: "serviceaccounts", Namespace: account.Namespace, Name: account.Name,
	}
	err := l.do(ctx, l.client.Post().AbsPath("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews").Body(review)).Into(review)
	return review.Status.Allowed, l.explain(err, "create", "selfsubjectaccessreviews")
}

// PodSecuritySince is a time since which the namespace's labels that enforce Pod Security have not changed.
// It is zero if the namespace has none, or no record of who set them.
func (l *Live) PodSecuritySince(ctx context.Context, name string) (since time.Time, err error) {
	namespace := &corev1.Namespace{}
	err = l.do(ctx, l.client.Get().AbsPath("/api/v1").Resource("namespaces").Name(name)).Into(namespace)
	for _, entry := range namespace.ManagedFields {
		if entry.Time != nil && entry.Time.After(since) && strings.Contains(entry.FieldsV1.GetRawString(), `"f:pod-security.kubernetes.io/enforce`) {
			since = entry.Time.Time
		}
	}
	return since, l.explain(err, "get", "namespaces")
}
