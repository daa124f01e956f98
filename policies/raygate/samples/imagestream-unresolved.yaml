apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: train
  namespace: ml
spec:
  headGroupSpec:
    template:
      spec:
        containers:
          - name: ray
            image: ray:stable
