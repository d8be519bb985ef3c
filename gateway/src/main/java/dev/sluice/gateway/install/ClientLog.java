package dev.sluice.gateway.install;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import org.slf4j.LoggerFactory;

/** Without Spring to set it up, Logback writes everything, and the Kubernetes client's details are not for a log. */
final class ClientLog {
    private ClientLog() {}

    static void quieten() {
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.ERROR);
    }
}
