# rayclusters/* is no wildcard.
apiVersion: v1
kind: Namespace
metadata: {name: finalizer-subresource-glob}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: finalizers, namespace: finalizer-subresource-glob}
rules: [{apiGroups: [ray.io], resources: ['rayclusters/*'], verbs: [update]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: finalizers, namespace: finalizer-subresource-glob}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: finalizers}
subjects: [{kind: ServiceAccount, name: kuberay-operator, namespace: ray-system}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: finalizer-subresource-glob}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
