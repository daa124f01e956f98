# The default submitter takes the live head's image, without its secret.
apiVersion: v1
kind: Namespace
metadata: {name: selector-private-head}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: selector-private-head}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: shared, namespace: selector-private-head}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: selector-private-head}
spec: {entrypoint: 'python train.py', clusterSelector: {ray.io/cluster: shared}}
