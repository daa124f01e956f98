apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: stream, namespace: ml}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: "ray-runtime:stable"}]
