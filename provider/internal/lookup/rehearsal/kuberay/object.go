// Package kuberay runs KubeRay's own validators and pod builders, in the order in which its controllers do.
package kuberay

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	_ "time/tzdata" // The validator loads a RayCronJob's time zone, and raygate's image has no zone files.

	"github.com/go-logr/logr"
	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	"github.com/ray-project/kuberay/ray-operator/pkg/features"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

// randomPart stands for the five random characters that end a generated name.
const randomPart = "xxxxx"

func init() {
	// The builders log each pod's command.
	ctrllog.SetLogger(logr.Discard())
	// The operator's feature gates cannot be seen, so an object that uses a feature is taken to have it.
	for _, gate := range []featuregate.Feature{
		features.RayClusterHistoryServer, features.RayClusterMTLS, features.RayClusterNetworkPolicy, features.GCSFaultToleranceEmbeddedStorage,
		features.GCSFaultToleranceActivePassiveHead, features.NodeLabelDelivery,
	} {
		utilruntime.Must(utilfeature.DefaultMutableFeatureGate.Set(string(gate) + "=true"))
	}
	// The validator of labelRefs reads this setting of the operator from the environment.
	utilruntime.Must(os.Setenv("ENABLE_WEBHOOKS", "true"))
}

// Object holds the RayJob and the RayCluster that a Ray object is or would create. It has one of them or both.
type Object struct {
	// Rejection is the error of KubeRay's validators, if any. Pods must not be called then.
	Rejection error

	job     *rayv1.RayJob
	cluster *rayv1.RayCluster
}

// Decode reads and validates a Ray object. An empty name means that its generateName counts.
func Decode(resource, namespace, name string, fields map[string]any) (*Object, error) {
	var err error
	decode := func(into metav1.Object) {
		// The converter takes 2.147483647e+09 for an integer, as Gatekeeper writes it. Its own error may quote a value.
		if runtime.DefaultUnstructuredConverter.FromUnstructured(fields, into) != nil {
			err = errors.New("the object has a field of the wrong shape")
		}
		into.SetNamespace(namespace)
		into.SetName(cmp.Or(name, cmp.Or(into.GetGenerateName(), "ray-")+randomPart))
	}
	o := &Object{}
	switch resource {
	case "rayclusters":
		o.cluster = &rayv1.RayCluster{}
		decode(o.cluster)
		defaultCluster(&o.cluster.Spec)
	case "rayjobs":
		job := &rayv1.RayJob{}
		decode(job)
		o.setJob(job)
		o.Rejection = cmp.Or(utils.ValidateRayJobMetadata(job.ObjectMeta), utils.ValidateRayJobSpec(job))
	case "rayservices":
		service := &rayv1.RayService{}
		decode(service)
		defaultService(&service.Spec)
		o.cluster = childOf(service, utils.RayServiceCRD, &service.Spec.RayClusterSpec)
		o.Rejection = cmp.Or(utils.ValidateRayServiceMetadata(service.ObjectMeta), utils.ValidateRayServiceSpec(service))
	case "raycronjobs":
		cron := &rayv1.RayCronJob{}
		fields = withNestedJob(fields)
		decode(cron)
		template := &cron.Spec.JobTemplate
		job := &rayv1.RayJob{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
			Name: cron.Name + "-" + randomPart, Namespace: namespace, Annotations: template.Annotations,
		}}
		o.setJob(job)
		template.Spec = job.Spec
		o.Rejection = utils.ValidateRayCronJobSpec(cron)
	default:
		err = fmt.Errorf("%q is not one of KubeRay's resources", resource)
	}
	if cluster := o.cluster; cluster != nil && o.Rejection == nil {
		o.Rejection = cmp.Or(utils.ValidateRayClusterMetadata(cluster.ObjectMeta),
			utils.ValidateRayClusterSpec(&cluster.Spec, cluster.Annotations), utils.ValidateRayClusterUpgradeOptions(cluster))
	}
	return o, err
}

func (o *Object) setJob(job *rayv1.RayJob) {
	o.job = job
	job.Spec.SubmissionMode = cmp.Or(job.Spec.SubmissionMode, rayv1.K8sJobMode)
	if spec := job.Spec.RayClusterSpec; spec != nil {
		defaultCluster(spec)
		if len(job.Spec.ClusterSelector) == 0 {
			o.cluster = childOf(job, utils.RayJobCRD, spec)
		}
	}
}

// withNestedJob moves a RayCronJob's job down to jobTemplate.spec. Before KubeRay 1.8, jobTemplate is the job's spec.
func withNestedJob(cron map[string]any) map[string]any {
	job, found, _ := unstructured.NestedMap(cron, "spec", "jobTemplate")
	if !found || job["spec"] != nil {
		return cron
	}
	cron = runtime.DeepCopyJSON(cron)
	_ = unstructured.SetNestedMap(cron, map[string]any{"spec": job}, "spec", "jobTemplate") // The path was just read.
	return cron
}

func childOf(parent metav1.Object, kind utils.CRDType, spec *rayv1.RayClusterSpec) *rayv1.RayCluster {
	return &rayv1.RayCluster{Spec: *spec, ObjectMeta: metav1.ObjectMeta{
		Name: parent.GetName() + "-" + randomPart, Namespace: parent.GetNamespace(), Annotations: parent.GetAnnotations(),
		Labels: map[string]string{utils.RayOriginatedFromCRDLabelKey: string(kind), utils.RayOriginatedFromCRNameLabelKey: parent.GetName()},
	}}
}

// defaultCluster sets what the CRD would, which an object in a file or in an AppWrapper lacks.
func defaultCluster(spec *rayv1.RayClusterSpec) {
	for i := range spec.WorkerGroupSpecs {
		group := &spec.WorkerGroupSpecs[i]
		group.MinReplicas, group.MaxReplicas = cmp.Or(group.MinReplicas, new(int32)), cmp.Or(group.MaxReplicas, new(int32(math.MaxInt32)))
	}
	if policy := spec.NetworkPolicy; policy != nil {
		policy.Mode = cmp.Or(policy.Mode, new(rayv1.NetworkPolicyDenyAll))
	}
}

func defaultService(spec *rayv1.RayServiceSpec) {
	defaultCluster(&spec.RayClusterSpec)
	if strategy := spec.UpgradeStrategy; strategy != nil && strategy.ClusterUpgradeOptions != nil {
		strategy.ClusterUpgradeOptions.MaxSurgePercent = cmp.Or(strategy.ClusterUpgradeOptions.MaxSurgePercent, new(int32(100)))
	}
}

// SelectedCluster is the name of the existing cluster that a job runs on, or "".
func (o *Object) SelectedCluster() string {
	if o.job == nil {
		return ""
	}
	return o.job.Spec.ClusterSelector[utils.RayJobClusterSelectorKey]
}
