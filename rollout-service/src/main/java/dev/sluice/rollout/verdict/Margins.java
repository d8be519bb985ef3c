package dev.sluice.rollout.verdict;

/**
 * How much worse a canary may be.
 *
 * @param errors added share of failed requests: 0.005 is half a point
 * @param latency added share of the stable side's time: 0.3 is 30% slower
 */
public record Margins(double errors, double latency) {}
