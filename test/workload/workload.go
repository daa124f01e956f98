// Package workload writes the small Ray manifests that tests and benchmarks apply.
package workload

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/raygate/raygate/test/registry"
)

// Images in the test registry.
const (
	Public  = "public.test/open/ray:2.52.0"
	Private = "private.test/team/ray:2.52.0"
	Missing = "public.test/open/ray:2.52.9"
)

// Kind is a kind of Ray object.
type Kind string

// The kinds.
const (
	Cluster Kind = "RayCluster"
	Job     Kind = "RayJob"
	Service Kind = "RayService"
	CronJob Kind = "RayCronJob"
)

// Kinds lists them all.
func Kinds() []Kind { return []Kind{Cluster, Job, Service, CronJob} }

// ClusterField is where the kind keeps its cluster's spec.
func (k Kind) ClusterField() string {
	return map[Kind]string{
		Cluster: "spec", Job: "spec.rayClusterSpec", Service: "spec.rayClusterConfig", CronJob: "spec.jobTemplate.spec.rayClusterSpec",
	}[k]
}

// Pod is a pod template.
type Pod struct {
	// Group names a worker group; "group-N" by default.
	Group   string
	Image   string
	Account string
	Secrets []string
	// Sidecars and Init are containers beside Ray's.
	Sidecars, Init []corev1.Container
	Volumes        []corev1.Volume
}

// Ray is a Ray object: by default a RayCluster named "train".
type Ray struct {
	Kind                Kind
	Name                string
	Labels, Annotations map[string]string
	Head                Pod
	Workers             []Pod
	Autoscaling         bool
	// Set holds more values, by dotted field.
	Set map[string]any
}

// With is the smallest cluster that uses an image.
func With(image string, secrets ...string) Ray { return Ray{Head: Pod{Image: image, Secrets: secrets}} }

// In returns the manifest for a namespace.
func (r Ray) In(namespace string) *unstructured.Unstructured {
	kind := cmp.Or(r.Kind, Cluster)
	object := newObject("ray.io/v1", string(kind), namespace, cmp.Or(r.Name, "train"))
	object.SetLabels(r.Labels)
	object.SetAnnotations(r.Annotations)

	cluster := map[string]any{"headGroupSpec": r.Head.group()}
	var groups []any
	for i, worker := range r.Workers {
		group := worker.group()
		maps.Copy(group, map[string]any{
			"groupName": cmp.Or(worker.Group, fmt.Sprintf("group-%d", i)), "replicas": int64(1), "minReplicas": int64(0), "maxReplicas": int64(10),
		})
		groups = append(groups, group)
	}
	if groups != nil {
		cluster["workerGroupSpecs"] = groups
	}
	if r.Autoscaling {
		cluster["enableInTreeAutoscaling"] = true
	}
	set(object, map[string]any{kind.ClusterField(): cluster})
	set(object, map[Kind]map[string]any{
		Job:     {"spec.entrypoint": "python train.py"},
		CronJob: {"spec.jobTemplate.spec.entrypoint": "python train.py", "spec.schedule": "0 * * * *"},
	}[kind])
	set(object, r.Set)
	return object
}

// Template returns the pod template as a manifest holds it.
func (p Pod) Template() map[string]any {
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		Containers:         append([]corev1.Container{{Name: "ray", Image: p.Image}}, p.Sidecars...),
		InitContainers:     p.Init,
		Volumes:            p.Volumes,
		ServiceAccountName: p.Account,
		ImagePullSecrets:   references(p.Secrets),
	}}
	return map[string]any{"spec": fields(&template.Spec)}
}

func (p Pod) group() map[string]any {
	return map[string]any{"rayStartParams": map[string]any{}, "template": p.Template()}
}

// Secret is a pull secret with the test registry's login for a host.
func Secret(namespace, name, host string) *unstructured.Unstructured {
	return Login(namespace, name, host, registry.User, registry.Password)
}

// Login is a pull secret with any login.
func Login(namespace, name, host, user, password string) *unstructured.Unstructured {
	config, err := json.Marshal(map[string]any{"auths": map[string]any{host: map[string]string{"username": user, "password": password}}})
	must(err)
	object := newObject("v1", "Secret", namespace, name)
	set(object, map[string]any{
		"type": string(corev1.SecretTypeDockerConfigJson), "stringData": map[string]any{corev1.DockerConfigJsonKey: string(config)},
	})
	return object
}

// Account is a ServiceAccount that lists pull secrets.
func Account(namespace, name string, secrets ...string) *unstructured.Unstructured {
	object := newObject("v1", "ServiceAccount", namespace, name)
	set(object, fields(&corev1.PodSpec{ImagePullSecrets: references(secrets)}))
	delete(object.Object, "containers")
	return object
}

func newObject(apiVersion, kind, namespace, name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"namespace": namespace, "name": name},
	}}
}

func references(names []string) (list []corev1.LocalObjectReference) {
	for _, name := range names {
		list = append(list, corev1.LocalObjectReference{Name: name})
	}
	return list
}

func fields(value any) map[string]any {
	converted, err := runtime.DefaultUnstructuredConverter.ToUnstructured(value)
	must(err)
	return converted
}

func set(object *unstructured.Unstructured, values map[string]any) {
	for field, value := range values {
		must(unstructured.SetNestedField(object.Object, value, strings.Split(field, ".")...))
	}
}

// must is for mistakes in a test's own source.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
