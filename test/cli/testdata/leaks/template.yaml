apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: template
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: head
          image: alice:$SECRET@private.test/team/ray:2.52.0
          env:
          - name: TOKEN=SECRET
            vaule: a$SECRET
          - name: PASSWORD
            vaule: ${PASSWORD:-SECRET}
