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
- {apiGroups: [""], resources: [nodes, namespaces], verbs: [list, watch]}
- {apiGroups: [apps], resources: [deployments], verbs: [get, list, watch]}
- {apiGroups: [ray.io], resources: [rayclusters], verbs: [get, list]}
- {apiGroups: [image.openshift.io], resources: [imagestreams], verbs: [get]}
- {apiGroups: [config.openshift.io, operator.openshift.io], resources: [images, imagedigestmirrorsets, imagetagmirrorsets, imagecontentsourcepolicies], verbs: [get, list, watch]}
- {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [get, list, watch]}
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: raygate
  namespace: raygate-system
rules:
- {apiGroups: [""], resources: [configmaps], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: raygate
  namespace: raygate-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: raygate}
subjects:
- {kind: ServiceAccount, namespace: raygate-system, name: raygate}
