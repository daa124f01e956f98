# Fails: the project's signature or vulnerability policy refuses nodes too.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: c, namespace: ml}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: "harbor.test/open/ray:2.52.0"}]}
