# The image is an ImageStream tag. OpenShift resolves those for a Deployment, but never for an operator's pods.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: image-stream
  namespace: ml
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: ray-runtime:stable
