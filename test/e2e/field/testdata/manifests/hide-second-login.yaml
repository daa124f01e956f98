# Starts: the first login gets a 404, and the kubelet goes on to the second.
apiVersion: v1
kind: Secret
metadata: {name: a, namespace: ml}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"hide.test": {"username": "bob", "password": "builder"}}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: b, namespace: ml}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"hide.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: c, namespace: ml}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: "hide.test/team/ray:2.52.0"}], imagePullSecrets: [{name: a}, {name: b}]}
