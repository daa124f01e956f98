package cluster

import (
	"fmt"

	configv1 "github.com/openshift/api/config/v1"
	imagev1 "github.com/openshift/api/image/v1"
	operatorv1alpha1 "github.com/openshift/api/operator/v1alpha1"
	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// kind says where objects of one Go type are found.
type kind struct {
	// version may be several, with commas between. The first that the server has counts.
	group, version, name, resource string

	namespaced bool
	// list is an empty list of them. Kinds that raygate must never list, such as Secrets, have none.
	list runtime.Object
}

func kindOf(object Object) kind {
	switch object.(type) {
	case *corev1.Secret:
		return kind{"", "v1", "Secret", "secrets", true, nil}
	case *corev1.ServiceAccount:
		return kind{"", "v1", "ServiceAccount", "serviceaccounts", true, nil}
	case *corev1.ConfigMap:
		return kind{"", "v1", "ConfigMap", "configmaps", true, nil}
	case *corev1.PersistentVolumeClaim:
		return kind{"", "v1", "PersistentVolumeClaim", "persistentvolumeclaims", true, nil}
	case *corev1.Pod:
		return kind{"", "v1", "Pod", "pods", true, &corev1.PodList{}}
	case *corev1.Event:
		return kind{"", "v1", "Event", "events", true, &corev1.EventList{}}
	case *batchv1.Job:
		return kind{batchv1.GroupName, "v1", "Job", "jobs", true, nil}
	case *corev1.Node:
		return kind{"", "v1", "Node", "nodes", false, &corev1.NodeList{}}
	case *appsv1.Deployment:
		return kind{appsv1.GroupName, "v1", "Deployment", "deployments", true, &appsv1.DeploymentList{}}
	case *admissionv1.MutatingWebhookConfiguration:
		return kind{admissionv1.GroupName, "v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", false,
			&admissionv1.MutatingWebhookConfigurationList{}}
	case *rbacv1.Role:
		return kind{rbacv1.GroupName, "v1", "Role", "roles", true, nil}
	case *rbacv1.RoleBinding:
		return kind{rbacv1.GroupName, "v1", "RoleBinding", "rolebindings", true, nil}
	case *rbacv1.ClusterRole:
		return kind{rbacv1.GroupName, "v1", "ClusterRole", "clusterroles", false, nil}
	case *rbacv1.ClusterRoleBinding:
		return kind{rbacv1.GroupName, "v1", "ClusterRoleBinding", "clusterrolebindings", false, nil}
	case *rayv1.RayCluster:
		return kind{"ray.io", "v1", "RayCluster", "rayclusters", true, nil}
	case *rayv1.RayJob:
		return kind{"ray.io", "v1", "RayJob", "rayjobs", true, &rayv1.RayJobList{}}
	case *rayv1.RayService:
		return kind{"ray.io", "v1", "RayService", "rayservices", true, nil}
	case *rayv1.RayCronJob:
		return kind{"ray.io", "v1", "RayCronJob", "raycronjobs", true, nil}
	case *imagev1.ImageStream:
		return kind{imagev1.GroupName, "v1", "ImageStream", "imagestreams", true, nil}
	case *configv1.Image:
		return kind{configv1.GroupName, "v1", "Image", "images", false, nil}
	case *configv1.Infrastructure:
		return kind{configv1.GroupName, "v1", "Infrastructure", "infrastructures", false, nil}
	case *configv1.ImageDigestMirrorSet:
		return kind{configv1.GroupName, "v1", "ImageDigestMirrorSet", "imagedigestmirrorsets", false,
			&configv1.ImageDigestMirrorSetList{}}
	case *configv1.ImageTagMirrorSet:
		return kind{configv1.GroupName, "v1", "ImageTagMirrorSet", "imagetagmirrorsets", false,
			&configv1.ImageTagMirrorSetList{}}
	case *operatorv1alpha1.ImageContentSourcePolicy:
		return kind{operatorv1alpha1.GroupName, "v1alpha1", "ImageContentSourcePolicy", "imagecontentsourcepolicies", false,
			&operatorv1alpha1.ImageContentSourcePolicyList{}}
	case *CRIOCredentialProviderConfig:
		return kind{configv1.GroupName, "v1,v1alpha1", "CRIOCredentialProviderConfig", "criocredentialproviderconfigs", false, nil}
	case *ExternalSecret:
		return kind{"external-secrets.io", "v1,v1beta1", "ExternalSecret", "externalsecrets", true, &listOf[ExternalSecret]{}}
	case *SealedSecret:
		return kind{"bitnami.com", "v1alpha1", "SealedSecret", "sealedsecrets", true, &listOf[SealedSecret]{}}
	}
	panic(fmt.Sprintf("cluster: %T is not a kind that raygate reads", object))
}
