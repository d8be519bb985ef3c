# Settings that the four services share.
server:
  address: 127.0.0.1
  # Feeds and watches never end by themselves, and every command can be repeated.
  shutdown: immediate

spring:
  main:
    banner-mode: "off"

management:
  endpoints.web.exposure.include: health,prometheus
  endpoint.health:
    probes.enabled: true
    show-components: always
  health:
    diskspace.enabled: false
    ssl.enabled: false
  metrics.tags.application: ${spring.application.name}
