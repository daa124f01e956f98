package cluster

import (
	"context"
	"errors"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// probeName is both the Node that the probe claims as its owner, which need not exist, and a user with no rights.
const probeName = "raygate-enforcement-probe"

var errMayFinalize = errors.New("raygate's user may update any finalizers, so the API server's check never shows")

// EnforcesOwners implements State. No API lists admission plugins, so it sends an object
// with a blocking owner reference that the sender has no right to set. The object is a
// SelfSubjectReview: every user may create one, it passes admission, and it is never stored.
func (l *Live) EnforcesOwners(ctx context.Context) (bool, error) {
	enforced, err := l.probe(ctx, "")
	if !errors.Is(err, errMayFinalize) {
		return enforced, err
	}
	// Such a user is an administrator, and can usually impersonate one without that right.
	if enforced, asOther := l.probe(ctx, probeName); asOther == nil {
		return enforced, nil
	}
	return false, err
}

func (l *Live) probe(ctx context.Context, impersonate string) (bool, error) {
	create := func(path string, object Object) rest.Result {
		request := l.client.Post().AbsPath(path).Param("dryRun", metav1.DryRunAll).Body(object)
		if impersonate != "" {
			request.SetHeader(authenticationv1.ImpersonateUserHeader, impersonate)
		}
		return l.do(ctx, request)
	}
	owned := &authenticationv1.SelfSubjectReview{}
	owned.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: "v1", Kind: "Node", Name: probeName, UID: probeName, BlockOwnerDeletion: new(true),
	}}
	err := create("/apis/authentication.k8s.io/v1/selfsubjectreviews", owned).Error()
	if apierrors.IsForbidden(err) && strings.Contains(err.Error(), "blockOwnerDeletion") {
		return true, nil
	}
	if err != nil {
		return false, l.explain(err, "create", "selfsubjectreviews")
	}

	// Success means "off" only if the check would have refused.
	review := &authorizationv1.SelfSubjectAccessReview{}
	review.Spec.ResourceAttributes = &authorizationv1.ResourceAttributes{
		Verb: "update", Version: "v1", Resource: "nodes", Subresource: "finalizers", Name: probeName,
	}
	if err := create("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review).Into(review); err != nil {
		return false, l.explain(err, "create", "selfsubjectaccessreviews")
	}
	if review.Status.Allowed {
		return false, errMayFinalize
	}
	return false, nil
}
