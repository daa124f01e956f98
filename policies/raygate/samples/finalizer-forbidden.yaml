apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: train
  namespace: research
spec:
  headGroupSpec:
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.52.0
