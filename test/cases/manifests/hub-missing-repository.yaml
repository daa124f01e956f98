# Docker Hub refuses a repository that does not exist.
apiVersion: v1
kind: Namespace
metadata: {name: hub-missing-repository}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: hub-missing-repository}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: rayprojcet/ray:2.52.0}]}
