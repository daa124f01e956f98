package operator

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/ray-project/kuberay/ray-operator/controllers/ray/common"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
)

// Variable is one that KubeRay's validators or pod builders read from the operator's environment.
type Variable string

// All such variables.
const (
	InitContainerInjection Variable = common.EnableInitContainerInjectionEnvKey
	ProbesInjection        Variable = utils.ENABLE_PROBES_INJECTION
	LoginShell             Variable = utils.ENABLE_LOGIN_SHELL
	DeterministicHeadName  Variable = utils.ENABLE_DETERMINISTIC_HEAD_POD_NAME
	ClusterDomain          Variable = utils.ClusterDomainEnvKey
	Webhooks               Variable = "ENABLE_WEBHOOKS"
)

// Variables lists them.
func Variables() []Variable {
	return []Variable{InitContainerInjection, ProbesInjection, LoginShell, DeterministicHeadName, ClusterDomain, Webhooks}
}

// Settings are what an operator's Deployment says about the pods that it builds. The zero value knows nothing.
// They are shared, so they must not be changed.
type Settings struct {
	// Env lacks a variable whose value is unknown, and has "" for one that is not set.
	Env map[Variable]string
	// Gates are the feature gates that its flag names.
	Gates map[string]bool
	// DefaultGates says that the other gates are as in the KubeRay release that raygate is built with.
	DefaultGates bool
	PodDefaults  PodDefaults
}

// PodDefaults are what the file of --config adds to Ray's pods.
type PodDefaults struct {
	HeadSidecars   []corev1.Container `json:"headSidecarContainers"`
	WorkerSidecars []corev1.Container `json:"workerSidecarContainers"`
	Env            []corev1.EnvVar    `json:"defaultContainerEnvs"`
	Labels         map[string]string  `json:"defaultPodLabels"`
	Annotations    map[string]string  `json:"defaultPodAnnotations"`
}

// Is says whether a variable is known to have a value, in any case of letters.
func (s Settings) Is(name Variable, value string) bool {
	actual, known := s.Env[name]
	return known && strings.EqualFold(actual, value)
}

// sharedWith keeps what two operators agree on.
func (s Settings) sharedWith(other Settings) Settings {
	shared := Settings{
		Env: sharedEntries(s.Env, other.Env), Gates: sharedEntries(s.Gates, other.Gates),
		DefaultGates: s.DefaultGates && other.DefaultGates && maps.Equal(s.Gates, other.Gates),
	}
	if reflect.DeepEqual(s.PodDefaults, other.PodDefaults) {
		shared.PodDefaults = s.PodDefaults
	}
	return shared
}

func sharedEntries[K, V comparable](a, b map[K]V) map[K]V {
	shared := maps.Clone(a)
	maps.DeleteFunc(shared, func(key K, value V) bool {
		other, found := b[key]
		return !found || other != value
	})
	return shared
}

func readSettings(ctx context.Context, state cluster.State, namespace string, pod *corev1.PodSpec, container *corev1.Container) Settings {
	settings := Settings{Env: readVariables(ctx, state, namespace, container)}
	if list := flagValue(container, "feature-gates", namespace); !strings.Contains(list, "$") {
		settings.Gates, settings.DefaultGates = parseGates(list), isBuiltInRelease(versionOf(container))
	}
	if file := flagValue(container, "config", namespace); file != "" {
		// The operator does not start on a file that cannot be parsed.
		_ = yaml.Unmarshal([]byte(mountedFile(ctx, state, namespace, pod, container, file)), &settings.PodDefaults)
	}
	return settings
}

func parseGates(list string) map[string]bool {
	gates := map[string]bool{}
	for entry := range strings.SplitSeq(list, ",") {
		name, value, _ := strings.Cut(entry, "=")
		if on, err := strconv.ParseBool(value); err == nil {
			gates[name] = on
		}
	}
	return gates
}

// isBuiltInRelease ignores the patch number, which changes no gate's default.
func isBuiltInRelease(version string) bool {
	builtIn := strings.TrimPrefix(utils.KUBERAY_VERSION, "v")
	return strings.HasPrefix(version, builtIn[:strings.LastIndex(builtIn, ".")+1])
}

// readVariables follows the kubelet: env wins over envFrom, and in each the last entry wins. It reads no Secret.
func readVariables(ctx context.Context, state cluster.State, namespace string, container *corev1.Container) map[Variable]string {
	values := map[Variable]string{}
	for _, name := range Variables() {
		values[name] = ""
	}
	for _, source := range container.EnvFrom {
		var data map[string]string
		readable := false
		if ref := source.ConfigMapRef; ref != nil {
			data, readable = configMapData(ctx, state, namespace, ref.Name, ref.Optional)
		}
		for _, name := range Variables() {
			key, prefixed := strings.CutPrefix(string(name), source.Prefix)
			switch value, found := data[key]; {
			case prefixed && !readable:
				delete(values, name)
			case prefixed && found:
				values[name] = value
			}
		}
	}
	for _, env := range container.Env {
		name := Variable(env.Name)
		switch {
		case !slices.Contains(Variables(), name):
		case env.ValueFrom == nil && !strings.Contains(env.Value, "$("):
			values[name] = env.Value
		case env.ValueFrom != nil && env.ValueFrom.ConfigMapKeyRef != nil:
			ref := env.ValueFrom.ConfigMapKeyRef
			data, readable := configMapData(ctx, state, namespace, ref.Name, ref.Optional)
			if value, found := data[ref.Key]; found {
				values[name] = value
			} else if !readable {
				delete(values, name)
			}
		default:
			delete(values, name)
		}
	}
	// A shell in the command may set one.
	command := strings.Join(slices.Concat(container.Command, container.Args), " ")
	maps.DeleteFunc(values, func(name Variable, _ string) bool { return strings.Contains(command, string(name)) })
	return values
}

// configMapData takes an optional ConfigMap that is absent for an empty one.
func configMapData(ctx context.Context, state cluster.State, namespace, name string, optional *bool) (data map[string]string, readable bool) {
	read := cluster.Get[corev1.ConfigMap](ctx, state, namespace, name)
	if read.State == facts.Present {
		return read.Object.Data, true
	}
	return nil, read.State == facts.Missing && optional != nil && *optional
}
