package dev.sluice.contract.plan;

import dev.sluice.contract.RevisionId;
import java.time.Duration;

/**
 * A revision that is routed, at any percentage, or that is getting ready to be.
 *
 * @param proven it has been ready once, so its initial scale is behind it
 * @param progressDeadline how long a pod may take to become ready
 */
public record RevisionPlan(
        RevisionId id,
        PodTemplate template,
        Scaling scaling,
        RequestRules requests,
        boolean proven,
        Duration progressDeadline) {}
