package dev.sluice.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.capacity.Observation;
import dev.sluice.contract.capacity.RevisionCapacity;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.revision.RevisionNames;
import dev.sluice.rollout.service.Editor;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.settings.Policies;
import dev.sluice.rollout.settings.Settings;
import dev.sluice.rollout.status.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One service taken through the production decisions in virtual time, with no database and no socket. */
final class Story {
    static final ServiceId SHOP = new ServiceId("default", "shop");

    final Policies policies;
    final Map<String, RevisionCapacity> pods = new TreeMap<>();
    Instant now = Instant.parse("2027-01-01T00:00:00Z");
    Service service;

    private long versions;
    private long routedVersion;

    Story() {
        this(Map.of());
    }

    Story(Map<String, Map<String, String>> config) {
        this(Settings.of("example.com", config));
    }

    Story(Settings settings) {
        policies = Policies.of(settings);
    }

    /** Each argument is the inside of a YAML flow map. */
    static String manifest(String metadata, String templateMetadata, String podSpec, String traffic) {
        return "{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {%s}, spec: {template: {metadata: {%s}, spec: {%s}}, traffic: [%s]}}"
                .formatted(metadata, templateMetadata, podSpec, traffic);
    }

    Story deploy(int version, String annotations, String traffic) {
        return apply(manifest(
                "",
                "annotations: {" + annotations + "}",
                "containers: [{image: 'example.com/app:" + version + "'}]",
                traffic));
    }

    Story deploy(int version) {
        return deploy(version, "", "");
    }

    Story apply(String manifest) {
        service = new Editor("admin", now, () -> ++versions)
                .apply(service, policies.reader().readOne(manifest.getBytes(UTF_8), SHOP), name -> false);
        return settle();
    }

    Story ready(int revision, int readyPods) {
        return sees(revision, readyPods, true, Map.of(), null);
    }

    Story sees(int revision, int readyPods, boolean proven, Map<String, String> imageIds, Fault fault) {
        pods.put(
                name(revision),
                new RevisionCapacity(revision(revision).id(), 1, readyPods, proven, imageIds, fault, null));
        return settle();
    }

    Story activatorsCatchUp() {
        routedVersion = plan().version();
        return settle();
    }

    Story settle() {
        service = policies.reconciler()
                .settle(
                        service,
                        new ServiceCapacity(SHOP, routedVersion, List.copyOf(pods.values()), idle(now)),
                        now,
                        () -> ++versions);
        pods.keySet().retainAll(planned());
        return this;
    }

    /** What an autoscaler says of a service that gets no requests. */
    static Observation idle(Instant now) {
        return new Observation(Instant.EPOCH, now, true, Map.of());
    }

    ServicePlan plan() {
        return policies.reconciler().plan(service);
    }

    List<String> planned() {
        return plan().revisions().stream().map(revision -> revision.id().name()).toList();
    }

    /** The shares of the service's own host, as {@code shop-00001=100}. */
    String shares() {
        return plan().splits().get(0).shares().stream()
                .map(share -> share.revision() + "=" + share.percent())
                .collect(joining(" "));
    }

    Revision revision(int number) {
        return service.revision(name(number));
    }

    String ready() {
        return brief(service.status().conditions(), "Ready");
    }

    static String brief(List<Condition> conditions, String type) {
        return Condition.find(conditions, type)
                .map(found -> found.status() + (found.holds() ? "" : " " + found.reason()))
                .orElse("");
    }

    static String name(int revision) {
        return RevisionNames.of("shop", revision);
    }
}
