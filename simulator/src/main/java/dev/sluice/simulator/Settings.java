package dev.sluice.simulator;

import static java.time.Duration.ofSeconds;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.plan.RequestRules;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.Scaling;
import java.time.Duration;
import java.util.Map;

/** A revision's settings, starting from Knative's defaults. */
public final class Settings {
    Scaling.Metric metric = Scaling.Metric.CONCURRENCY;
    double target;
    double utilisation = 0.7;
    int hardLimit;
    int minScale;
    int maxScale;
    int initialScale = 1;
    int activationScale = 1;
    int windowSeconds = 60;
    int delaySeconds;
    int retentionSeconds;
    int timeoutSeconds = 300;
    int deadlineSeconds = 600;

    public Settings target(double concurrency) {
        target = concurrency;
        return this;
    }

    public Settings requestsPerSecond(double perPod) {
        metric = Scaling.Metric.RPS;
        return target(perPod);
    }

    public Settings hardLimit(int requests) {
        hardLimit = requests;
        return this;
    }

    public Settings scale(int min, int max) {
        minScale = min;
        maxScale = max;
        return this;
    }

    public Settings initialScale(int pods) {
        initialScale = pods;
        return this;
    }

    public Settings activationScale(int pods) {
        activationScale = pods;
        return this;
    }

    public Settings window(int seconds) {
        windowSeconds = seconds;
        return this;
    }

    public Settings scaleDownDelay(int seconds) {
        delaySeconds = seconds;
        return this;
    }

    public Settings retention(int seconds) {
        retentionSeconds = seconds;
        return this;
    }

    public Settings timeout(int seconds) {
        timeoutSeconds = seconds;
        return this;
    }

    public Settings progressDeadline(int seconds) {
        deadlineSeconds = seconds;
        return this;
    }

    RevisionPlan plan(RevisionId id, boolean proven) {
        var scaling = new Scaling(
                metric,
                target > 0 ? target : hardLimit > 0 ? hardLimit : 100,
                utilisation,
                minScale,
                maxScale,
                initialScale,
                activationScale,
                ofSeconds(windowSeconds),
                0.1,
                2,
                ofSeconds(delaySeconds),
                ofSeconds(retentionSeconds),
                Scaling.Averaging.LINEAR,
                1000,
                2);
        var requests = new RequestRules(
                RequestRules.Protocol.HTTP1, hardLimit, ofSeconds(timeoutSeconds), Duration.ZERO, Duration.ZERO);
        var template = new PodTemplate(Map.of(), Map.of(), Map.of(), "user-container", 8080, Map.of());
        return new RevisionPlan(id, template, scaling, requests, proven, ofSeconds(deadlineSeconds));
    }
}
