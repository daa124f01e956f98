# A sidecar fails, and its last words land in the pod's status.
apiVersion: v1
kind: Namespace
metadata: {name: sidecar-crashes}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: train
  namespace: sidecar-crashes
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
        - name: tools
          image: public.test/open/tools:2.52.0
          command: [sh, -c, "echo do-not-repeat; exit 3"]
          terminationMessagePolicy: FallbackToLogsOnError
