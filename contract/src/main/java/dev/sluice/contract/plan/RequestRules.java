package dev.sluice.contract.plan;

import java.time.Duration;

/**
 * How requests to a revision are carried and limited.
 *
 * @param containerConcurrency the most requests in one pod at once, across all activators; 0 for no limit
 * @param timeout for the whole request, waiting included; also how long a pod may drain
 * @param responseStartTimeout until the response's head; zero for none
 * @param idleTimeout between two writes of a response; zero for none
 */
public record RequestRules(
        Protocol protocol,
        int containerConcurrency,
        Duration timeout,
        Duration responseStartTimeout,
        Duration idleTimeout) {

    /** What the app speaks. */
    public enum Protocol {
        HTTP1,
        H2C
    }
}
