spring:
  application.name: rollout
  config.import: classpath:sluice-defaults.yaml
  sql.init.mode: never
  # An adoption carries up to 1,000 revisions. The public API has its own limit.
  http.codecs.max-in-memory-size: 16MB
  datasource.hikari:
    # One thread writes, and Flyway needs two connections at start.
    maximum-pool-size: 3
    minimum-idle: 1
    # A database that is gone or frozen must show as a quick refusal.
    connection-timeout: 2000
    validation-timeout: 1000
    initialization-fail-timeout: -1
    # A leader that freezes in a transaction must not keep its successor out.
    connection-init-sql: set idle_in_transaction_session_timeout = '6s'
    data-source-properties:
      connectTimeout: 5
      socketTimeout: 10
      # Rows hold users' environment variables, which an error must not carry into the log.
      logServerErrorDetail: false
management:
  health.db.enabled: false
  endpoint.health.group.readiness.include: readinessState,loaded
logging.level:
  org.flywaydb: warn
  com.zaxxer.hikari: error
