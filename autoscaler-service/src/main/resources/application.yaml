spring:
  application.name: autoscaler
  config.import: classpath:sluice-defaults.yaml
  # An activator's report names every pod that has a request in it.
  http.codecs.max-in-memory-size: 32MB
  datasource.hikari:
    schema: autoscaler
    maximum-pool-size: 4
    minimum-idle: 1
    connection-timeout: 2000
    validation-timeout: 1000
    data-source-properties.socketTimeout: 60
  flyway:
    schemas: autoscaler
    connect-retries: 60
    connect-retries-interval: 1s
