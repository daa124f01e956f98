# Starts: regcred is in the cluster and opens the repository.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: c
  namespace: ml
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: hide.test/team/ray:2.52.0
        imagePullSecrets:
        - name: regcred
---
apiVersion: v1
kind: Secret
metadata: {name: regcred, namespace: ml, labels: {not-in-files: "true"}}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"hide.test": {"username": "alice", "password": "wonderland"}}}'}
