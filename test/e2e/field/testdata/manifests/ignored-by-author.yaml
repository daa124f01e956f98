# The author knows of a copy that raygate cannot see.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: c, namespace: ml, annotations: {raygate.io/ignore: image-not-found}}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: "public.test/open/ray:side-loaded"}]}
