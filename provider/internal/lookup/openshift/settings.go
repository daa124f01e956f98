// Package openshift reads what OpenShift tells its nodes about registries: mirrors, lists, CAs and the global pull secret.
package openshift

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1alpha1 "github.com/openshift/api/operator/v1alpha1"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
)

// Settings are OpenShift's settings for registries. They are zero on other clusters.
type Settings struct {
	Detected bool
	// ImageConfig says whether images.config.openshift.io/cluster, the source of the next fields, was read.
	ImageConfig   facts.Presence
	InternalHost  string
	ExternalHosts []string
	Allowed       []string
	Blocked       []string
	Insecure      []string
	Search        []string
	// TrustedCAs maps "host" or "host:port" to PEM text.
	TrustedCAs map[string]string
	// Mirrors holds all three mirror kinds' entries. Several may have the same source.
	Mirrors []Mirror
	// Incomplete says that a read failed, so a mirror may apply that is not listed.
	Incomplete bool
	// Err is set by Cached if the latest read failed. The other fields may then be old or empty.
	Err error
}

// Mirror redirects pulls from Source, either those by digest or those by tag.
type Mirror struct {
	Source             string
	Mirrors            []string
	ByDigest           bool
	NeverContactSource bool
}

// IsInternal says whether host is one of the internal registry's names.
func (s Settings) IsInternal(host string) bool {
	if !s.Detected || host == "" {
		return false
	}
	short := strings.Replace(host, ".svc.cluster.local", ".svc", 1)
	return short == cluster.DefaultInternalHost || short == s.InternalHost || host == s.InternalHost ||
		slices.Contains(s.ExternalHosts, host)
}

// NoInternalRegistry says that the cluster is known to run without one.
func (s Settings) NoInternalRegistry() bool {
	return s.ImageConfig == facts.Present && s.InternalHost == ""
}

// Read reads the settings of a cluster that is known to be OpenShift.
// With an error it returns what it could read.
func Read(ctx context.Context, state cluster.State) (Settings, error) {
	settings := Settings{Detected: true}
	mirrorsErr := settings.readMirrors(ctx, state)
	settings.Incomplete = mirrorsErr != nil

	var image configv1.Image
	switch err := state.Get(ctx, "", "cluster", &image); {
	case errors.Is(err, cluster.ErrMissing):
		settings.ImageConfig = facts.Missing
		return settings, mirrorsErr
	case err != nil:
		settings.ImageConfig = facts.Unknown
		return settings, cmp.Or(mirrorsErr, cluster.IgnorePartial(err))
	}
	sources := image.Spec.RegistrySources
	settings.ImageConfig = facts.Present
	settings.InternalHost = image.Status.InternalRegistryHostname
	settings.ExternalHosts = slices.Concat(image.Status.ExternalRegistryHostnames, image.Spec.ExternalRegistryHostnames)
	settings.Allowed, settings.Blocked = sources.AllowedRegistries, sources.BlockedRegistries
	settings.Insecure, settings.Search = sources.InsecureRegistries, sources.ContainerRuntimeSearchRegistries
	if name := image.Spec.AdditionalTrustedCA.Name; name != "" {
		settings.TrustedCAs = readTrustedCAs(ctx, state, name)
	}
	return settings, mirrorsErr
}

// readTrustedCAs gives none if it cannot read them: those registries then fail TLS, which is unknown.
func readTrustedCAs(ctx context.Context, state cluster.State, name string) map[string]string {
	read := cluster.Get[corev1.ConfigMap](ctx, state, "openshift-config", name)
	if read.State != facts.Present {
		return nil
	}
	cas := make(map[string]string, len(read.Object.Data))
	for key, pem := range read.Object.Data {
		// A ConfigMap's key cannot hold a colon.
		cas[strings.Replace(key, "..", ":", 1)] = pem
	}
	return cas
}

func (s *Settings) readMirrors(ctx context.Context, state cluster.State) error {
	add := func(source string, mirrors []configv1.ImageMirror, policy configv1.MirrorSourcePolicy, byDigest bool) {
		mirror := Mirror{Source: source, ByDigest: byDigest, NeverContactSource: policy == configv1.NeverContactSource}
		for _, location := range mirrors {
			mirror.Mirrors = append(mirror.Mirrors, string(location))
		}
		s.Mirrors = append(s.Mirrors, mirror)
	}
	return cmp.Or(
		cluster.IgnorePartial(cluster.Each(ctx, state, func(set *configv1.ImageDigestMirrorSet) {
			for _, entry := range set.Spec.ImageDigestMirrors {
				add(entry.Source, entry.Mirrors, entry.MirrorSourcePolicy, true)
			}
		})),
		cluster.IgnorePartial(cluster.Each(ctx, state, func(set *configv1.ImageTagMirrorSet) {
			for _, entry := range set.Spec.ImageTagMirrors {
				add(entry.Source, entry.Mirrors, entry.MirrorSourcePolicy, false)
			}
		})),
		cluster.IgnorePartial(cluster.Each(ctx, state, func(policy *operatorv1alpha1.ImageContentSourcePolicy) {
			for _, entry := range policy.Spec.RepositoryDigestMirrors {
				s.Mirrors = append(s.Mirrors, Mirror{Source: entry.Source, Mirrors: entry.Mirrors, ByDigest: true})
			}
		})),
	)
}
