# A RayService needs its own right to create its cluster.
apiVersion: v1
kind: Namespace
metadata: {name: finalizer-service-lacks-own}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: finalizers, namespace: finalizer-service-lacks-own}
rules: [{apiGroups: [ray.io], resources: [rayclusters/finalizers], verbs: [update]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: finalizers, namespace: finalizer-service-lacks-own}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: finalizers}
subjects: [{kind: ServiceAccount, name: kuberay-operator, namespace: ray-system}]
---
apiVersion: ray.io/v1
kind: RayService
metadata: {name: train, namespace: finalizer-service-lacks-own}
spec:
  rayClusterConfig:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
