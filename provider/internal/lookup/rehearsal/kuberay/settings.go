package kuberay

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/go-logr/logr"
	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	"github.com/ray-project/kuberay/ray-operator/pkg/features"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
	"k8s.io/utils/ptr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/raygate/raygate/provider/internal/lookup/operator"
)

// KubeRay reads its settings from the process, and raygate builds for several operators at once. So the process
// is set once to accept every feature and add every part, and an operator's own settings are applied to the result.
func init() {
	// The builders log each pod's command.
	ctrllog.SetLogger(logr.Discard())
	for _, gate := range optInGates() {
		utilruntime.Must(utilfeature.DefaultMutableFeatureGate.Set(string(gate) + "=true"))
	}
	// CLUSTER_DOMAIN is left alone, since a credential plugin that raygate starts may need it.
	for name, value := range map[operator.Variable]string{
		operator.InitContainerInjection: "true", operator.ProbesInjection: "true", operator.Webhooks: "true",
		operator.LoginShell: "false", operator.DeterministicHeadName: "false",
	} {
		utilruntime.Must(os.Setenv(string(name), value))
	}
}

// optInGates are off by default, and an object that needs one is rejected without it.
func optInGates() []featuregate.Feature {
	return []featuregate.Feature{
		features.RayCronJob, features.RayClusterHistoryServer, features.RayClusterMTLS, features.RayClusterNetworkPolicy,
		features.GCSFaultToleranceEmbeddedStorage, features.GCSFaultToleranceActivePassiveHead, features.NodeLabelDelivery,
	}
}

// isOff says that a gate is known to be off.
func isOff(settings operator.Settings, gate featuregate.Feature) bool {
	if on, named := settings.Gates[string(gate)]; named {
		return !on
	}
	return settings.DefaultGates && slices.Contains(optInGates(), gate)
}

// gatedField is a field that takes a feature gate.
type gatedField struct {
	name string
	gate featuregate.Feature
	used bool
}

func gatedFields(object metav1.Object) []gatedField {
	switch object := object.(type) {
	case *rayv1.RayCronJob:
		return []gatedField{{"a RayCronJob", features.RayCronJob, true}}
	case *rayv1.RayJob:
		return []gatedField{{"deletionStrategy", features.RayJobDeletionPolicy, object.Spec.DeletionStrategy != nil}}
	case *rayv1.RayCluster:
		spec, gcs := &object.Spec, ptr.Deref(object.Spec.GcsFaultToleranceOptions, rayv1.GcsFaultToleranceOptions{})
		isSuspended := func(group rayv1.WorkerGroupSpec) bool { return ptr.Deref(group.Suspend, false) }
		hasLabelRefs := func(group rayv1.WorkerGroupSpec) bool { return len(group.LabelRefs) > 0 }
		activePassive := gcs.ActivePassiveHeadOptions
		return []gatedField{
			{"historyServerOptions", features.RayClusterHistoryServer, spec.HistoryServerOptions != nil},
			{"tlsOptions", features.RayClusterMTLS, spec.TLSOptions != nil},
			{"networkPolicy", features.RayClusterNetworkPolicy, spec.NetworkPolicy != nil},
			{"the rocksdb backend", features.GCSFaultToleranceEmbeddedStorage, utils.IsGCSFaultToleranceEmbedded(&gcs)},
			{"activePassiveHeadOptions", features.GCSFaultToleranceActivePassiveHead, activePassive != nil && ptr.Deref(activePassive.Enabled, false)},
			{"a worker group's suspend", features.RayJobDeletionPolicy, slices.ContainsFunc(spec.WorkerGroupSpecs, isSuspended)},
			{"labelRefs", features.NodeLabelDelivery, slices.ContainsFunc(spec.WorkerGroupSpecs, hasLabelRefs)},
		}
	}
	return nil
}

// checkFeatures rejects an object that uses what the operator is known to have turned off.
func checkFeatures(object metav1.Object, settings operator.Settings) error {
	_, knowsWebhooks := settings.Env[operator.Webhooks]
	for _, field := range gatedFields(object) {
		switch {
		case !field.used:
		case isOff(settings, field.gate):
			return fmt.Errorf("%s needs the operator's feature gate %s, which is off", field.name, field.gate)
		case field.gate == features.NodeLabelDelivery && knowsWebhooks && !settings.Is(operator.Webhooks, "true"):
			return errors.New("labelRefs needs an operator that runs with ENABLE_WEBHOOKS=true")
		}
	}
	return nil
}

// applyEnv makes of a built pod what the builders would have made in the operator's environment.
func (p *Pod) applyEnv(settings operator.Settings, written *corev1.PodSpec, headAddress string) {
	ray, own := &p.Spec.Containers[utils.RayContainerIndex], &written.Containers[utils.RayContainerIndex]
	if settings.Is(operator.ProbesInjection, "false") {
		ray.LivenessProbe, ray.ReadinessProbe = own.LivenessProbe, own.ReadinessProbe
	}
	var generated []*corev1.Container
	if !slices.Equal(ray.Args, own.Args) {
		generated = append(generated, ray)
	}
	for _, added := range p.Added {
		container := &(*added.list(p.Pod))[added.index]
		generated = append(generated, container)
		// The head's collector gets an address that the builder works out from raygate's own CLUSTER_DOMAIN.
		if at := slices.IndexFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == utils.FQ_RAY_IP }); at >= 0 && added.Name == utils.CollectorContainerName {
			container.Env[at].Value = headAddress
		}
	}
	for _, container := range generated {
		if settings.Is(operator.LoginShell, "true") && slices.Equal(container.Command, utils.GetContainerCommand(nil)) {
			container.Command = utils.GetContainerCommand([]string{"l"})
		}
	}
}

// Lenient fills in each unknown setting with the value that leaves the least in a pod to refuse.
func Lenient(settings operator.Settings) operator.Settings {
	env := map[operator.Variable]string{operator.InitContainerInjection: "false", operator.ProbesInjection: "false", operator.DeterministicHeadName: "true"}
	gates := map[string]bool{string(features.RayMultiHostIndexing): settings.DefaultGates}
	maps.Copy(env, settings.Env)
	maps.Copy(gates, settings.Gates)
	settings.Env, settings.Gates = env, gates
	return settings
}
