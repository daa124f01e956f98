# Workers run as the default account, not the head's.
apiVersion: v1
kind: Namespace
metadata: {name: worker-ignores-head-account}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: worker-ignores-head-account}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: trainer, namespace: worker-ignores-head-account}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: worker-ignores-head-account}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], serviceAccountName: trainer}
  workerGroupSpecs:
  - groupName: workers
    replicas: 1
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}
