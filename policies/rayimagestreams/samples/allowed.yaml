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
            image: image-registry.openshift-image-registry.svc:5000/ml/ray:stable
