# Fails: a login that can list the repository proves that the tag is missing.
apiVersion: v1
kind: Secret
metadata: {name: regcred, namespace: ml}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"hide.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: c, namespace: ml}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: "hide.test/team/ray:2.25.0"}], imagePullSecrets: [{name: regcred}]}
