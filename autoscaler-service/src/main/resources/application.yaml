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
    initialization-fail-timeout: -1
    # A leader that freezes in a transaction must not keep its successor out.
    connection-init-sql: set idle_in_transaction_session_timeout = '6s'
    data-source-properties:
      connectTimeout: 5
      socketTimeout: 60
      # Rows hold the last words of apps that crashed, which an error must not carry into the log.
      logServerErrorDetail: false
  sql.init.mode: never
logging.level:
  org.flywaydb: warn
  com.zaxxer.hikari: error
