# Each container's verdict depends on the key of config.yaml that it is named for.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: configured, namespace: research}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - {name: node-authenticated, image: "eu.corp.test/team/ray:2.52.0"}
        - {name: mirrors, image: "upstream.test/open/ray:2.52.0"}
        - {name: allowed-hosts, image: "hub.test/open/ray:2.52.0"}
        - {name: login, image: "123456789012.dkr.ecr.eu-west-1.amazonaws.com/team/tools:gone"}
  workerGroupSpecs:
  - groupName: secrets
    replicas: 1
    template:
      spec:
        imagePullSecrets: [{name: team}]
        containers: [{name: secrets-namespaces, image: "private.test/team/ray:2.52.0"}]
