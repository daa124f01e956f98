# The PriorityClass exists.
apiVersion: v1
kind: Namespace
metadata: {name: priority-class-present}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: priority-class-present}
value: 0
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: priority-class-present}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
        priorityClassName: priority-class-present
