# Ray ends and is not restarted, so KubeRay replaces the head, and repeats its last words in an event.
apiVersion: v1
kind: Namespace
metadata: {name: head-ends}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: train
  namespace: head-ends
  annotations: {ray.io/overwrite-container-cmd: "true"}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          command: [sh, -c, "echo do-not-repeat; exit 3"]
          terminationMessagePolicy: FallbackToLogsOnError
        restartPolicy: Never
