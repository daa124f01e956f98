# A worker's second container is built for another platform.
apiVersion: v1
kind: Namespace
metadata: {name: platform-second-container}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: platform-second-container}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
  workerGroupSpecs:
  - groupName: workers
    replicas: 1
    template:
      spec:
        containers:
        - {name: ray, image: public.test/open/ray:2.52.0}
        - {name: logs, image: public.test/open/tools:2.52.0-aarch64}
        nodeSelector: {kubernetes.io/arch: amd64}
