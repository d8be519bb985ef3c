spring:
  main.cloud-platform: kubernetes
  cloud.kubernetes.client:
    connection-timeout: 3s
    request-timeout: 8s

logging.level:
  # It warns that PodSet is an alpha version.
  io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils: error
  # They print a stack trace for each retry of each watch. Sluice logs what it can't list, and the calls that fail.
  io.fabric8.kubernetes.client.informers.impl.cache.Reflector: error
  io.fabric8.kubernetes.client.dsl.internal.AbstractWatchManager: warn
  io.fabric8.kubernetes.client.jdkhttp.JdkWebSocketImpl: error
