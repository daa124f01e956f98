version: 1
network:
  proxyResolves: true
