spring:
  application.name: activator
  config.import: classpath:sluice-defaults.yaml
  reactor.netty.shutdown-quiet-period: 0s

# Health and metrics only. Requests come to sluice.activator.port.
server.port: 8090

management.endpoint.health.group.readiness.include: readinessState,listeners
