# The annotation is read as a Go boolean, so 1 is true.
apiVersion: v1
kind: Namespace
metadata: {name: mountable-spelled-one}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: mountable-spelled-one}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: extra, namespace: mountable-spelled-one}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: locked, namespace: mountable-spelled-one, annotations: {kubernetes.io/enforce-mountable-secrets: '1'}}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: mountable-spelled-one}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
  workerGroupSpecs:
  - groupName: workers
    replicas: 1
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0}]
        imagePullSecrets: [{name: login}, {name: extra}]
        serviceAccountName: locked
