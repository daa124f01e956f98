# serviceAccountName wins over a serviceAccount that does not exist.
apiVersion: v1
kind: Namespace
metadata: {name: deprecated-field-overridden}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: deprecated-field-overridden}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: trainer, namespace: deprecated-field-overridden}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: deprecated-field-overridden}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0}]
        serviceAccountName: trainer
        serviceAccount: gone
