apiVersion: v1
kind: Namespace
metadata: {name: ml}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: ml}
imagePullSecrets: [{name: team}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: trainer, namespace: ml}
imagePullSecrets: [{name: team}, {name: gone}]
---
apiVersion: v1
kind: Secret
metadata: {name: team, namespace: ml}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: v1
kind: Secret
metadata: {name: other, namespace: ml}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"hub.test": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata: {name: ray-runtime, namespace: ml}
spec:
  tags:
  - {name: stable, from: {kind: DockerImage, name: "public.test/open/ray:2.52.0"}, referencePolicy: {type: Source}}
status:
  dockerImageRepository: image-registry.openshift-image-registry.svc:5000/ml/ray-runtime
  tags:
  - tag: stable
    items: [{image: "sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669", dockerImageReference: "public.test/open/ray@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669", generation: 1}]
---
# The operator may not update a RayService's finalizers.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kuberay-operator}
rules:
- {apiGroups: [""], resources: [pods], verbs: ["*"]}
- {apiGroups: [ray.io], resources: [rayclusters, rayclusters/finalizers, rayjobs, rayjobs/finalizers, raycronjobs, raycronjobs/finalizers, rayservices], verbs: ["*"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kuberay-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kuberay-operator}
subjects: [{kind: ServiceAccount, namespace: ray-system, name: kuberay-operator}]
