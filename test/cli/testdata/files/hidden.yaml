# The pod's own list hides its account's secret.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: hidden}
spec:
    headGroupSpec:
        template:
            spec:
                imagePullSecrets:
                    - name: 'other' # for the sidecar
                containers:
                    - name: head
                      image: "private.test/team/ray:2.52.0"
