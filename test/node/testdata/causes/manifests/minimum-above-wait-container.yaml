# The LimitRange's minimum is above what KubeRay's init container asks for.
apiVersion: v1
kind: Namespace
metadata: {name: minimum-above-wait-container}
---
apiVersion: v1
kind: LimitRange
metadata: {name: team, namespace: minimum-above-wait-container}
spec:
  limits: [{type: Container, min: {memory: 300Mi}}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: minimum-above-wait-container}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
  workerGroupSpecs:
  - groupName: workers
    replicas: 1
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
