package doctor

import (
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/installation"
)

// The chart's names.
const (
	chartName     = "raygate"
	configMapName = "raygate-config"
	configKey     = "config.yaml"
)

func (e *exam) checkInstallation(ctx context.Context) Result {
	spec, err := installation.Read(ctx, e.client, e.Namespace)
	switch {
	case apierrors.IsNotFound(err):
		return result(Warning, "namespace %s has no ConfigMap %s, so raygate's own objects go unchecked", e.Namespace, installation.Name).
			mend("If the chart is in another namespace, name it with -n.")
	case apierrors.IsForbidden(err):
		return unreadable("ConfigMap "+installation.Name, err)
	case err != nil:
		return result(Failed, "%v", err).mend(reinstall)
	}
	e.spec, e.Gatekeeper = &spec, spec.Gatekeeper

	configMap, err := e.client.CoreV1().ConfigMaps(e.Namespace).Get(ctx, configMapName, metav1.GetOptions{})
	if err != nil {
		return missing("ConfigMap "+configMapName, err, reinstall)
	}
	settings, err := config.Parse([]byte(configMap.Data[configKey]))
	if err != nil {
		return result(Failed, "new pods will not start with ConfigMap %s: %v", configMapName, err).mend("Correct the chart's value `config`.")
	}
	e.config = settings
	return result(OK, "in namespace %s", e.Namespace)
}

// missing is the result when an object that must exist could not be read.
func missing(what string, err error, remedy string) Result {
	if apierrors.IsNotFound(err) {
		return result(Failed, "%s does not exist", what).mend("%s", remedy)
	}
	return unreadable(what, err)
}

func (e *exam) checkPods(ctx context.Context) Result {
	if e.spec == nil {
		return notCharted()
	}
	deployment, err := e.client.AppsV1().Deployments(e.Namespace).Get(ctx, chartName, metav1.GetOptions{})
	if err != nil {
		return missing("Deployment "+chartName, err, reinstall)
	}
	e.clientName = flagValue(deployment.Spec.Template.Spec.Containers[0], "client-name")
	ready, wanted := deployment.Status.ReadyReplicas, *deployment.Spec.Replicas
	found := result(OK, "%d of %d replicas are ready", ready, wanted)
	switch {
	case ready == 0:
		found.Status = Failed
	case ready < wanted:
		found.Status = Warning
	default:
		return found
	}
	return found.mend("See why: kubectl -n %s describe pods -l app.kubernetes.io/name=raygate; %s", e.Namespace, e.readLog())
}

// flagValue finds --name=value or --name value, with one dash or two.
func flagValue(container corev1.Container, name string) string {
	args := slices.Concat(container.Command, container.Args)
	for i, arg := range args {
		key, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if key != name || !strings.HasPrefix(arg, "-") {
			continue
		}
		if !joined && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			value = args[i+1]
		}
		return value
	}
	return ""
}

func (e *exam) checkProvider(ctx context.Context) Result {
	recreate := "raygate creates it as it starts; its log says what stops it: " + e.readLog()
	provider, err := installation.GetProvider(ctx, e.dynamic, installation.LookupProvider)
	if err != nil {
		return missing("Provider "+installation.LookupProvider, err, recreate)
	}
	e.providerCA, e.timeout = installation.CABundle(&provider), provider.Spec.Timeout

	if e.spec != nil {
		wanted := e.spec.Provider.Wanted()
		for _, name := range slices.Sorted(maps.Keys(wanted)) {
			found, err := installation.GetProvider(ctx, e.dynamic, name)
			if err != nil {
				return missing("Provider "+name, err, recreate)
			}
			if found.Spec.URL != wanted[name].URL {
				return result(Failed, "Provider %s points at %s, not %s", name, found.Spec.URL, wanted[name].URL).
					mend("raygate corrects it while it runs; its log says what stops it: %s", e.readLog())
			}
		}
	}
	if float64(e.timeout) <= e.config.Deadline.Seconds() {
		return result(Failed, "Gatekeeper gives up after %d s, but raygate may take %s to answer", e.timeout, e.config.Deadline.Duration).
			mend("Set provider.timeoutSeconds above config.deadline.")
	}
	return result(OK, "%s, timeout %d s", provider.Spec.URL, e.timeout)
}
