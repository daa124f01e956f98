apiVersion: v1
kind: Namespace
metadata:
  name: raygate-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: raygate
  namespace: raygate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: raygate
rules:
- {apiGroups: [""], resources: [secrets, serviceaccounts, namespaces], verbs: [get]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [codeflare-operator-config], verbs: [get]}
- {apiGroups: [""], resources: [nodes], verbs: [list]}
- {apiGroups: [apps], resources: [deployments], verbs: [list]}
- {apiGroups: [ray.io], resources: [rayclusters], verbs: [get]}
- {apiGroups: [image.openshift.io], resources: [imagestreams], verbs: [get]}
- {apiGroups: [config.openshift.io], resources: [images], resourceNames: [cluster], verbs: [get]}
- {apiGroups: [config.openshift.io], resources: [imagedigestmirrorsets, imagetagmirrorsets], verbs: [list]}
- {apiGroups: [operator.openshift.io], resources: [imagecontentsourcepolicies], verbs: [list]}
- {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [list]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
- {apiGroups: [constraints.gatekeeper.sh, config.gatekeeper.sh], resources: ["*"], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: raygate
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: raygate}
subjects:
- {kind: ServiceAccount, namespace: raygate-system, name: raygate}
