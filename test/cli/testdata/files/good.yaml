apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: good
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: head
          image: public.test/team/ray:2.52.0
