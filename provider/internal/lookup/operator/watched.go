package operator

import (
	"context"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
)

// watchedNamespaces reads --watch-namespace, or the file of --config, which replaces all flags.
// A value that cannot be worked out gives all namespaces, which leaves the account's rights to decide.
func watchedNamespaces(ctx context.Context, state cluster.State, own string, pod *corev1.PodSpec, container *corev1.Container) []string {
	list := flagValue(container, "watch-namespace", own)
	if file := flagValue(container, "config", own); file != "" {
		var config struct {
			WatchNamespace string `json:"watchNamespace"`
		}
		_ = yaml.Unmarshal([]byte(mountedFile(ctx, state, own, pod, container, file)), &config)
		list = config.WatchNamespace
	}
	namespaces := strings.Split(list, ",")
	// To controller-runtime an empty name is every namespace.
	if strings.Contains(list, "$") || slices.Contains(namespaces, "") {
		return nil
	}
	return namespaces
}

// flagValue reads a flag as Go's flag package does, with the container's variables filled in.
func flagValue(container *corev1.Container, flag, namespace string) (found string) {
	// Splitting at spaces also finds the flag inside `sh -c "..."`.
	words := strings.Fields(strings.Join(slices.Concat(container.Command, container.Args), " "))
	for i, word := range words {
		name, value, inline := strings.Cut(word, "=")
		switch {
		case name != "--"+flag && name != "-"+flag:
		case inline:
			found = value
		case i+1 < len(words) && !strings.HasPrefix(words[i+1], "-"):
			found = words[i+1]
		default:
			found = ""
		}
	}
	for _, env := range container.Env {
		switch from := env.ValueFrom; {
		case from == nil:
			found = strings.ReplaceAll(found, "$("+env.Name+")", env.Value)
		case from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace":
			found = strings.ReplaceAll(found, "$("+env.Name+")", namespace)
		}
	}
	return strings.Trim(found, `"'`)
}

// mountedFile returns the text of a file that a ConfigMap gives the container, or "".
func mountedFile(ctx context.Context, state cluster.State, namespace string, pod *corev1.PodSpec, container *corev1.Container, file string) string {
	for _, mount := range container.VolumeMounts {
		below, inside := strings.CutPrefix(path.Clean(file)+"/", path.Clean(mount.MountPath)+"/")
		i := slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name && v.ConfigMap != nil })
		if !inside || i < 0 {
			continue
		}
		source, key := pod.Volumes[i].ConfigMap, path.Join(mount.SubPath, below)
		if item := slices.IndexFunc(source.Items, func(item corev1.KeyToPath) bool { return item.Path == key }); item >= 0 {
			key = source.Items[item].Key
		}
		if read := cluster.Get[corev1.ConfigMap](ctx, state, namespace, source.Name); read.State == facts.Present {
			return read.Object.Data[key]
		}
	}
	return ""
}
