package kuberay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/go-logr/logr"
	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/common"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	"github.com/ray-project/kuberay/ray-operator/pkg/features"
	"github.com/sourcegraph/conc/panics"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/raygate/raygate/provider/internal/lookup/operator"
)

// Surroundings are what the pods depend on, besides the object.
type Surroundings struct {
	// Settings that are unknown are taken to be KubeRay's defaults.
	Settings operator.Settings
	// Selected is the cluster that SelectedCluster names, if it exists.
	Selected *rayv1.RayCluster
}

// Pods returns the head, a pod for each worker group, and the submitter. Groups that differ only in name
// and size share one Pod. The submitter is nil if it cannot be built yet. The only error is ErrCrash.
func (o *Object) Pods(ctx context.Context, around Surroundings) (pods []*Pod, err error) {
	// The builders log to the context's logger, and what they log may hold a password from rayStartParams.
	ctx = logr.NewContext(ctx, logr.Discard())
	if panics.Try(func() { pods = o.pods(ctx, around) }) != nil {
		return nil, ErrCrash
	}
	return pods, nil
}

func (o *Object) pods(ctx context.Context, around Surroundings) (pods []*Pod) {
	if o.cluster != nil {
		pods = append(pods, o.head(ctx, around.Settings))
		groups := o.cluster.Spec.WorkerGroupSpecs
		for i, group := range groups {
			if twin := slices.IndexFunc(groups[:i], func(earlier rayv1.WorkerGroupSpec) bool { return giveSamePod(earlier, group) }); twin >= 0 {
				pods = append(pods, pods[1+twin])
			} else {
				pods = append(pods, o.worker(ctx, group, around.Settings))
			}
		}
	}
	if o.job != nil && o.job.Spec.SubmissionMode == rayv1.K8sJobMode {
		pods = append(pods, o.submitter(cmp.Or(o.cluster, around.Selected)))
	}
	return pods
}

func giveSamePod(a, b rayv1.WorkerGroupSpec) bool {
	return reflect.DeepEqual(a.Template, b.Template) && maps.Equal(a.Labels, b.Labels) && maps.Equal(a.RayStartParams, b.RayStartParams) &&
		maps.Equal(a.Resources, b.Resources) && hasHarmlessName(a) && hasHarmlessName(b)
}

// hasHarmlessName says that the group's name, which becomes part of a pod's name and labels, cannot make it invalid.
func hasHarmlessName(group rayv1.WorkerGroupSpec) bool {
	return len(validation.IsDNS1123Label(group.GroupName))+len(validation.IsDNS1123Label(replicaName(group))) == 0
}

// replicaName is a label of the pods of a group that has several hosts.
func replicaName(group rayv1.WorkerGroupSpec) string { return group.GroupName + "-" + randomPart }

func (o *Object) head(ctx context.Context, settings operator.Settings) *Pod {
	// The builders write to the group that they are given, and to the cluster's.
	cluster := *o.cluster
	cluster.Spec.HeadGroupSpec = *o.cluster.Spec.HeadGroupSpec.DeepCopy()
	group := &cluster.Spec.HeadGroupSpec
	if spec := &group.Template.Spec; o.job != nil && o.job.Spec.SubmissionMode == rayv1.SidecarMode {
		submitter := common.GetDefaultSubmitterContainer(&cluster.Spec)
		common.SetContainerTokenAuthEnvVars(cluster.Name, &submitter, cluster.Spec.AuthOptions)
		if settings.Gates[string(features.SidecarSubmitterRestart)] {
			submitter.RestartPolicy = new(corev1.ContainerRestartPolicyOnFailure)
		}
		spec.Containers, spec.RestartPolicy = append(spec.Containers, submitter), corev1.RestartPolicyNever
	}
	template := common.DefaultHeadPodTemplate(ctx, cluster, *group, utils.PodName(cluster.Name, rayv1.HeadNode, true), o.headPort())
	if settings.Is(operator.DeterministicHeadName, "true") {
		// KubeRay's name then replaces the template's. It keeps its random end here, since a running head would hold the real one.
		template.Name = ""
	}
	template.Spec.Containers = slices.Concat(template.Spec.Containers, settings.PodDefaults.HeadSidecars)
	return o.build(ctx, &template, rayv1.HeadNode, group.RayStartParams, &o.cluster.Spec.HeadGroupSpec.Template.Spec, settings)
}

func (o *Object) worker(ctx context.Context, written rayv1.WorkerGroupSpec, settings operator.Settings) *Pod {
	group := written.DeepCopy()
	name := utils.PodName(o.cluster.Name+"-"+group.GroupName, rayv1.WorkerNode, true)
	template := common.DefaultWorkerPodTemplate(ctx, *o.cluster, *group, name, o.headAddress(settings), o.headPort(), replicaName(written), 0, 0)
	if inits := template.Spec.InitContainers; settings.Is(operator.InitContainerInjection, "false") {
		template.Spec.InitContainers = inits[:len(inits)-1] // wait-gcs-ready comes last.
	}
	if isOff(settings, features.RayMultiHostIndexing) {
		delete(template.Labels, utils.RayWorkerReplicaNameKey) // The gate's other labels are numbers, which cannot make a pod invalid.
	}
	template.Spec.Containers = slices.Concat(template.Spec.Containers, settings.PodDefaults.WorkerSidecars)
	return o.build(ctx, &template, rayv1.WorkerNode, group.RayStartParams, &written.Template.Spec, settings)
}

func (o *Object) headPort() string {
	return common.GetHeadPort(o.cluster.Spec.HeadGroupSpec.RayStartParams)
}

func (o *Object) headAddress(settings operator.Settings) string {
	service, _ := utils.GenerateHeadServiceName(utils.RayClusterCRD, o.cluster.Spec, o.cluster.Name) // It fails only for another kind.
	return fmt.Sprintf("%s.%s.svc.%s", service, o.cluster.Namespace, cmp.Or(settings.Env[operator.ClusterDomain], utils.DefaultDomainName))
}

func (o *Object) build(
	ctx context.Context, template *corev1.PodTemplateSpec, role rayv1.RayNodeType, params map[string]string, written *corev1.PodSpec, settings operator.Settings,
) *Pod {
	template = template.DeepCopy() // The sidecars are shared.
	spec, creator := &o.cluster.Spec, utils.GetCRDType(o.cluster.Labels[utils.RayOriginatedFromCRDLabelKey])
	defaults, address := settings.PodDefaults, o.headAddress(settings)
	// Ray's image, which is judged anyway, stands in for the operator's default image for the collector.
	common.SetDefaultCollectorImage(o.cluster, template, written.Containers[utils.RayContainerIndex].Image)
	template.Labels, template.Annotations = labels.Merge(defaults.Labels, template.Labels), labels.Merge(defaults.Annotations, template.Annotations)
	pod := common.BuildPod(ctx, *template, role, params, o.headPort(), utils.IsAutoscalingEnabled(spec), creator, address, defaults.Env, spec.RayVersion)
	pod.Name, pod.OwnerReferences = cmp.Or(pod.Name, pod.GenerateName+randomPart), ownedBy(rayv1.GroupVersion.String(), "RayCluster", o.cluster.Name)
	built := &Pod{Pod: &pod, Added: additions(&pod.Spec, written)}
	built.applyEnv(settings, written, address)
	return built
}

// submitter leaves out the command and the job's own variables, which cannot make a pod invalid.
func (o *Object) submitter(cluster *rayv1.RayCluster) *Pod {
	var spec *rayv1.RayClusterSpec
	if cluster != nil && len(cluster.Spec.HeadGroupSpec.Template.Spec.Containers) > 0 {
		spec = &cluster.Spec
	}
	if written := o.job.Spec.SubmitterPodTemplate; written == nil && spec == nil || written != nil && len(written.Spec.Containers) == 0 {
		return nil
	}
	name, origin := o.job.Name, map[string]string{
		utils.RayOriginatedFromCRNameLabelKey: o.job.Name, utils.RayOriginatedFromCRDLabelKey: string(utils.RayJobCRD),
		utils.KubernetesCreatedByLabelKey: utils.ComponentName,
	}
	template := common.GetSubmitterTemplate(&o.job.Spec, spec)
	if spec != nil {
		common.SetContainerTokenAuthEnvVars(cluster.Name, &template.Spec.Containers[utils.RayContainerIndex], spec.AuthOptions)
		if utils.IsK8sAuthEnabled(spec.AuthOptions) {
			common.AddRayTokenVolume(&template.Spec)
		}
	}
	template.Labels = labels.Merge(template.Labels, origin)
	job := &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: o.job.Namespace, Labels: origin, OwnerReferences: ownedBy(rayv1.GroupVersion.String(), "RayJob", name)},
		Spec:       batchv1.JobSpec{Template: *template.DeepCopy()},
	}
	if config := o.job.Spec.SubmitterConfig; config != nil {
		job.Spec.BackoffLimit = config.BackoffLimit
	}
	template.Labels[batchv1.JobNameLabel], template.Labels["job-name"] = name, name
	return &Pod{Job: job, Pod: &corev1.Pod{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
		Name: name + "-" + randomPart, GenerateName: name + "-", Namespace: o.job.Namespace, Labels: template.Labels, Annotations: template.Annotations,
		OwnerReferences: ownedBy(batchv1.SchemeGroupVersion.String(), "Job", name),
	}}}
}

// ownedBy matters to admission: OpenShift, for one, resolves an ImageStream's name only in a pod that has no owner.
func ownedBy(apiVersion, kind, name string) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: name, UID: "00000000-0000-0000-0000-000000000000", Controller: new(true)}}
}

// orEmpty is for maps that the builders write to.
func orEmpty(values map[string]string) map[string]string {
	if values == nil {
		return map[string]string{}
	}
	return values
}
