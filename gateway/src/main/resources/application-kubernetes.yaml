spring:
  main.cloud-platform: kubernetes
  cloud.kubernetes.client:
    connection-timeout: 3s
    request-timeout: 8s

# It warns that PodSet is an alpha version.
logging.level.io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils: error
