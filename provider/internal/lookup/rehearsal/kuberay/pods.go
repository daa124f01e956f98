package kuberay

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/go-logr/logr"
	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/common"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// WaitContainer is the init container that KubeRay gives workers, unless the operator is set not to.
const WaitContainer = "wait-gcs-ready"

// Pod is one that KubeRay would create. Whoever changes it must copy it first.
type Pod struct {
	*corev1.Pod
	// Added names the containers that the user's template lacks.
	Added []string
	// Job is the one that makes a submitter's pod.
	Job *batchv1.Job
}

// Surroundings are what the pods depend on, besides the object.
type Surroundings struct {
	NoWaitContainer bool
	// Selected is the cluster that SelectedCluster names, if it exists.
	Selected *rayv1.RayCluster
}

// Pods returns the head, a pod for each worker group, and the submitter. Groups that differ only in name
// and size share one Pod. The submitter is nil if it cannot be built yet.
func (o *Object) Pods(ctx context.Context, around Surroundings) (pods []*Pod) {
	// The builders log to the context's logger, and what they log may hold a password from rayStartParams.
	ctx = logr.NewContext(ctx, logr.Discard())
	if o.cluster != nil {
		pods = append(pods, o.head(ctx))
		groups := o.cluster.Spec.WorkerGroupSpecs
		for i, group := range groups {
			if twin := slices.IndexFunc(groups[:i], func(earlier rayv1.WorkerGroupSpec) bool { return giveSamePod(earlier, group) }); twin >= 0 {
				pods = append(pods, pods[1+twin])
			} else {
				pods = append(pods, o.worker(ctx, group, around))
			}
		}
	}
	if o.job != nil && o.job.Spec.SubmissionMode == rayv1.K8sJobMode {
		pods = append(pods, o.submitter(cmp.Or(o.cluster, around.Selected)))
	}
	return pods
}

// giveSamePod checks the names too, since they become part of the pod's name and labels and so can make it invalid.
func giveSamePod(a, b rayv1.WorkerGroupSpec) bool {
	return reflect.DeepEqual(a.Template, b.Template) && maps.Equal(a.Labels, b.Labels) && maps.Equal(a.RayStartParams, b.RayStartParams) &&
		len(validation.IsDNS1123Label(a.GroupName))+len(validation.IsDNS1123Label(b.GroupName)) == 0
}

func (o *Object) head(ctx context.Context) *Pod {
	group := o.cluster.Spec.HeadGroupSpec.DeepCopy()
	group.RayStartParams = orEmpty(group.RayStartParams)
	if spec := &group.Template.Spec; o.job != nil && o.job.Spec.SubmissionMode == rayv1.SidecarMode {
		spec.Containers, spec.RestartPolicy = append(spec.Containers, common.GetDefaultSubmitterContainer(&o.cluster.Spec)), corev1.RestartPolicyNever
	}
	template := common.DefaultHeadPodTemplate(ctx, *o.cluster, *group, utils.PodName(o.cluster.Name, rayv1.HeadNode, true), o.headPort())
	return o.build(ctx, template, rayv1.HeadNode, group.RayStartParams, &o.cluster.Spec.HeadGroupSpec.Template.Spec)
}

func (o *Object) worker(ctx context.Context, written rayv1.WorkerGroupSpec, around Surroundings) *Pod {
	group := written.DeepCopy()
	group.RayStartParams = orEmpty(group.RayStartParams)
	name := utils.PodName(o.cluster.Name+"-"+group.GroupName, rayv1.WorkerNode, true)
	template := common.DefaultWorkerPodTemplate(ctx, *o.cluster, *group, name, o.headAddress(ctx), o.headPort(), randomPart, 0, 0)
	if own := len(written.Template.Spec.InitContainers); around.NoWaitContainer {
		added := slices.DeleteFunc(template.Spec.InitContainers[own:], func(c corev1.Container) bool { return c.Name == WaitContainer })
		template.Spec.InitContainers = template.Spec.InitContainers[:own+len(added)]
	}
	return o.build(ctx, template, rayv1.WorkerNode, group.RayStartParams, &written.Template.Spec)
}

func (o *Object) headPort() string {
	return common.GetHeadPort(o.cluster.Spec.HeadGroupSpec.RayStartParams)
}

func (o *Object) headAddress(ctx context.Context) string {
	return utils.GenerateFQDNServiceName(ctx, *o.cluster, o.cluster.Namespace)
}

func (o *Object) build(ctx context.Context, template corev1.PodTemplateSpec, role rayv1.RayNodeType, params map[string]string, written *corev1.PodSpec) *Pod {
	spec, creator := &o.cluster.Spec, utils.GetCRDType(o.cluster.Labels[utils.RayOriginatedFromCRDLabelKey])
	// The operator's default image for the collector is a flag that cannot be seen. Ray's image, which is judged anyway, stands in.
	common.SetDefaultCollectorImage(o.cluster, &template, written.Containers[utils.RayContainerIndex].Image)
	pod := common.BuildPod(ctx, template, role, params, o.headPort(), utils.IsAutoscalingEnabled(spec), creator, o.headAddress(ctx), nil, spec.RayVersion)
	pod.Name, pod.OwnerReferences = cmp.Or(pod.Name, pod.GenerateName+randomPart), ownedBy(rayv1.GroupVersion.String(), "RayCluster", o.cluster.Name)
	built := &Pod{Pod: &pod}
	for _, added := range slices.Concat(pod.Spec.InitContainers[len(written.InitContainers):], pod.Spec.Containers[len(written.Containers):]) {
		built.Added = append(built.Added, added.Name)
	}
	return built
}

// WithoutAdded returns a copy of the pod that has only the user's containers, which come first in each list.
func (p *Pod) WithoutAdded() *corev1.Pod {
	bare := p.DeepCopy()
	for _, name := range slices.Backward(p.Added) {
		for _, list := range []*[]corev1.Container{&bare.Spec.Containers, &bare.Spec.InitContainers} {
			if last := len(*list) - 1; last >= 0 && (*list)[last].Name == name {
				*list = (*list)[:last]
				break
			}
		}
	}
	return bare
}

// submitter leaves out the command and the variables that the RayJob controller adds, which cannot make a pod invalid.
func (o *Object) submitter(cluster *rayv1.RayCluster) *Pod {
	var spec *rayv1.RayClusterSpec
	if cluster != nil && len(cluster.Spec.HeadGroupSpec.Template.Spec.Containers) > 0 {
		spec = &cluster.Spec
	}
	if written := o.job.Spec.SubmitterPodTemplate; written == nil && spec == nil || written != nil && len(written.Spec.Containers) == 0 {
		return nil
	}
	name, labels := o.job.Name, map[string]string{
		utils.RayOriginatedFromCRNameLabelKey: o.job.Name, utils.RayOriginatedFromCRDLabelKey: string(utils.RayJobCRD),
		utils.KubernetesCreatedByLabelKey: utils.ComponentName,
	}
	template := common.GetSubmitterTemplate(&o.job.Spec, spec)
	if spec != nil && utils.IsK8sAuthEnabled(spec.AuthOptions) {
		common.AddRayTokenVolume(&template.Spec)
	}
	template.Labels = orEmpty(template.Labels)
	maps.Copy(template.Labels, labels)
	job := &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: o.job.Namespace, Labels: labels, OwnerReferences: ownedBy(rayv1.GroupVersion.String(), "RayJob", name)},
		Spec:       batchv1.JobSpec{Template: *template.DeepCopy()},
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
