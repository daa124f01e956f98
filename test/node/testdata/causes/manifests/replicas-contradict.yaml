# KubeRay rejects a RayCluster with nothing but an event.
apiVersion: v1
kind: Namespace
metadata: {name: replicas-contradict}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: train
  namespace: replicas-contradict
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
  workerGroupSpecs:
  - groupName: workers
    minReplicas: 3
    maxReplicas: 1
    rayStartParams: {}
    template:
      spec:
        containers: [{name: ray, image: "public.test/open/ray:2.52.0"}]
