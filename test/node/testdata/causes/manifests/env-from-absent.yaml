# A worker takes all its variables from an absent ConfigMap.
apiVersion: v1
kind: Namespace
metadata: {name: env-from-absent}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: env-from-absent}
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
          envFrom: [{configMapRef: {name: settings}}]
