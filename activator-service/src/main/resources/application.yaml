spring:
  application.name: activator
  config.import: classpath:sluice-defaults.yaml

# Health and metrics only. Requests come to sluice.activator.port.
server.port: 8090

management.endpoint.health.group.readiness.include: readinessState,listeners
