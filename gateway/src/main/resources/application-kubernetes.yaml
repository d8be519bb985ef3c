spring:
  main.cloud-platform: kubernetes
  cloud.kubernetes.client:
    connection-timeout: 3s
    request-timeout: 8s
