sluice:
  runtime: process

server:
  port: 8081
  forward-headers-strategy: none

spring:
  application.name: gateway
  config.import: classpath:sluice-defaults.yaml
  profiles.include: ${sluice.runtime}
  # Spring Cloud Kubernetes follows the runtime, not the place where the gateway happens to run.
  main.cloud-platform: none
  # An order carries a pod template, and a manifest may be 1 MiB.
  http.codecs.max-in-memory-size: 8MB
  autoconfigure.exclude:
    - org.springframework.boot.restclient.autoconfigure.RestClientAutoConfiguration
    - org.springframework.boot.restclient.autoconfigure.RestTemplateAutoConfiguration
    - org.springframework.cloud.autoconfigure.ConfigurationPropertiesRebinderAutoConfiguration
    - org.springframework.cloud.autoconfigure.RefreshEndpointAutoConfiguration
    - org.springframework.cloud.client.CommonsClientAutoConfiguration
    - org.springframework.cloud.client.ReactiveCommonsClientAutoConfiguration
    - org.springframework.cloud.client.discovery.composite.CompositeDiscoveryClientAutoConfiguration
    - org.springframework.cloud.client.discovery.simple.SimpleDiscoveryClientAutoConfiguration
    - org.springframework.cloud.kubernetes.fabric8.Fabric8ActuatorConfiguration
  cloud:
    compatibility-verifier.enabled: false
    discovery.enabled: false
    refresh.enabled: false
    # Don't wait for a reverse look-up of a host name that nothing uses.
    inetutils.timeout-seconds: 0
    gateway.server.webflux:
      filter.json-to-grpc.enabled: false
      httpclient:
        connect-timeout: 2000
        # Until the response's head, so a watch may last.
        response-timeout: 60s
        pool:
          type: fixed
          max-connections: 2000
          acquire-timeout: 2000
          max-idle-time: 30s

logging.level:
  org.springframework.cloud: warn
  # It warns of annotations in Spring Cloud Gateway's own classes.
  org.hibernate.validator: error
