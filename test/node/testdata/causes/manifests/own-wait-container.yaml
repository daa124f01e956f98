# The user's init container has the name of KubeRay's.
apiVersion: v1
kind: Namespace
metadata: {name: own-wait-container}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: own-wait-container}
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
        initContainers: [{name: wait-gcs-ready, image: "public.test/open/ray:2.52.0", imagePullPolicy: Always}]
