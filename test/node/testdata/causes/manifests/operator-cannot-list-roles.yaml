# The suite takes Roles from the operator, so an autoscaling cluster hangs its reconciler.
apiVersion: v1
kind: Namespace
metadata: {name: operator-cannot-list-roles}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: train
  namespace: operator-cannot-list-roles
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
