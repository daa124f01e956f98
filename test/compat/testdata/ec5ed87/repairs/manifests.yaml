apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: secrets}
spec:
  headGroupSpec:
    template:
      spec:
        imagePullSecrets: [{name: other}]
        containers: [{name: ray, image: "private.test/team/ray:2.52.0"}]
  workerGroupSpecs:
  - groupName: small
    replicas: 1
    template:
      spec:
        imagePullSecrets: [{name: other}]
        containers: [{name: ray, image: "private.test/team/ray:2.52.0"}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: submitter}
spec:
  entrypoint: python train.py
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          imagePullSecrets: [{name: job}]
          containers: [{name: ray, image: "eu.corp.test/team/ray:2.52.0"}]
---
apiVersion: ray.io/v1
kind: RayService
metadata: {name: stream}
spec:
  rayClusterConfig:
    headGroupSpec:
      template:
        spec:
          containers: [{name: ray, image: "ray-runtime:stable"}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: pinned}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: "private.test/team/ray:2.52.0"}]
