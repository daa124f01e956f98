# Without a submitter nothing pulls the live head's image again.
apiVersion: v1
kind: Namespace
metadata: {name: selector-http-mode}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: selector-http-mode}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: shared, namespace: selector-http-mode}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: selector-http-mode}
spec: {entrypoint: 'python train.py', submissionMode: HTTPMode, clusterSelector: {ray.io/cluster: shared}}
