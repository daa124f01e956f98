# An unexpanded variable is invalid under every pull policy.
apiVersion: v1
kind: Namespace
metadata: {name: name-invalid-never-pulled}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: name-invalid-never-pulled}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: 'preloaded.test/ray:${TAG}', imagePullPolicy: Never}]}
