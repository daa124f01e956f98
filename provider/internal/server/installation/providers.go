package installation

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/apis/externaldata/v1beta1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
)

// The Providers' names, which the template and the mutators call.
const (
	LookupProvider = "raygate"
	PinProvider    = "raygate-pin"
)

// ShedAnnotation is on raygate's Provider, and holds the last time that a replica shed. doctor reads it.
const ShedAnnotation = "raygate.io/last-shed"

// Gatekeeper's mutating webhook has one second in all.
const pinTimeoutSeconds = 1

// Wanted is the Providers that should exist, by name and without their caBundle.
func (p Provider) Wanted() map[string]v1beta1.ProviderSpec {
	base := strings.TrimSuffix(p.URL, "/")
	wanted := map[string]v1beta1.ProviderSpec{LookupProvider: {URL: base + "/v1/lookup", Timeout: p.TimeoutSeconds}}
	if p.Pin {
		wanted[PinProvider] = v1beta1.ProviderSpec{URL: base + "/v1/pin", Timeout: pinTimeoutSeconds}
	}
	return wanted
}

// Providers is the resource of Gatekeeper's Providers.
var Providers = v1beta1.SchemeGroupVersion.WithResource("providers")

func providers(client dynamic.Interface) dynamic.ResourceInterface { return client.Resource(Providers) }

// GetProvider fetches one of Gatekeeper's Providers.
func GetProvider(ctx context.Context, client dynamic.Interface, name string) (v1beta1.Provider, error) {
	var provider v1beta1.Provider
	found, err := providers(client).Get(ctx, name, metav1.GetOptions{})
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(found.Object, &provider)
	}
	return provider, err
}

// CABundle is a Provider's CAs in PEM, or nil if it has none that can be decoded.
func CABundle(provider *v1beta1.Provider) []byte {
	bundle, err := base64.StdEncoding.DecodeString(provider.Spec.CABundle)
	if err != nil {
		return nil
	}
	return bundle
}

func (k *Keeper) syncProviders(ctx context.Context, spec Spec) error {
	// With the owner gone, raygate is being uninstalled and must create nothing.
	owner, err := k.Client.RbacV1().ClusterRoles().Get(ctx, spec.Owner, metav1.GetOptions{})
	if err != nil {
		return wrap("the Providers' owner", err)
	}
	wanted := spec.Provider.Wanted()
	var errs []error
	for _, name := range []string{LookupProvider, PinProvider} {
		found, err := GetProvider(ctx, k.Dynamic, name)
		if want, isWanted := wanted[name]; isWanted && (err == nil || apierrors.IsNotFound(err)) {
			err = k.applyProvider(ctx, name, want, &found, owner)
		} else if err == nil && ownedBy(&found, owner) {
			err = ignoreNotFound(providers(k.Dynamic).Delete(ctx, name, metav1.DeleteOptions{}))
		} else {
			err = ignoreNotFound(err)
		}
		errs = append(errs, wrap("Provider "+name, err))
	}
	return errors.Join(errs...)
}

func (k *Keeper) applyProvider(ctx context.Context, name string, want v1beta1.ProviderSpec, found *v1beta1.Provider, owner *rbacv1.ClusterRole) error {
	want.CABundle = base64.StdEncoding.EncodeToString(k.ca.bundle(CABundle(found), k.Now()))
	if found.Spec == want && ownedBy(found, owner) {
		return nil
	}
	spec, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&want)
	if err != nil {
		return err
	}
	provider := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	provider.SetGroupVersionKind(v1beta1.SchemeGroupVersion.WithKind("Provider"))
	provider.SetName(name)
	provider.SetLabels(map[string]string{partOfLabel: "raygate", managedByLabel: fieldManager})
	provider.SetOwnerReferences([]metav1.OwnerReference{{
		APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRole", Name: owner.Name, UID: owner.UID,
	}})
	return k.apply(ctx, providers(k.Dynamic), provider)
}

// apply is server-side: unlike a plain create, RBAC can limit that to named objects.
func (k *Keeper) apply(ctx context.Context, resource dynamic.ResourceInterface, object *unstructured.Unstructured) error {
	_, err := resource.Apply(ctx, object.GetName(), object, metav1.ApplyOptions{FieldManager: fieldManager, Force: true})
	if err == nil {
		k.Logger.Info("applied", "kind", object.GetKind(), "name", object.GetName())
	}
	return err
}

func ownedBy(provider *v1beta1.Provider, owner *rbacv1.ClusterRole) bool {
	for _, reference := range provider.OwnerReferences {
		if reference.UID == owner.UID {
			return true
		}
	}
	return false
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
