# A RayService has no submitter, and each group lists the secret.
apiVersion: v1
kind: Namespace
metadata: {name: service-own-secrets}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: service-own-secrets}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayService
metadata: {name: train, namespace: service-own-secrets}
spec:
  rayClusterConfig:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}
    workerGroupSpecs:
    - groupName: workers
      replicas: 1
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}
