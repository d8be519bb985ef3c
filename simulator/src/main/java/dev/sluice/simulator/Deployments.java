package dev.sluice.simulator;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.manifest.ScaleOverride;
import dev.sluice.rollout.progress.Rollout;
import dev.sluice.rollout.progress.Steering;
import dev.sluice.rollout.service.Editor;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.service.ServiceStatus;
import dev.sluice.rollout.settings.Policies;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.walk.Shares;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The rollout service's production decisions. It can be killed, and comes back with what JSON kept of its status. */
public final class Deployments {
    private static final Policies POLICIES =
            Policies.of(dev.sluice.rollout.settings.Settings.of("example.com", Map.of()));

    private final World world;
    private @Nullable Service service;
    private @Nullable ServiceCapacity capacity;
    private int images;
    private long versions;
    private boolean down;
    private boolean restored;

    Deployments(World world) {
        this.world = world;
    }

    /** Why the newest revision has no pods, or no more. */
    public @Nullable Fault fault() {
        var findings =
                service().revision(service().definition().latestCreated()).findings();
        return findings.failure() != null ? findings.failure() : findings.shortfall();
    }

    public ServiceStatus status() {
        return service().status();
    }

    public Condition ready() {
        return Condition.find(status().conditions(), Condition.READY).orElseThrow();
    }

    public Shares shares() {
        return status().route().shares();
    }

    public Rollout rollout() {
        return requireNonNull(status().rollouts().last());
    }

    public boolean isRollingOut() {
        return status().rollouts().running() != null;
    }

    /** Applies the manifest with the image that it has. */
    public void edit(Settings settings) {
        var submission = POLICIES.reader().readOne(settings.manifest(images), World.SERVICE);
        settle(editor().apply(service, submission, name -> false));
    }

    /** Overrides the newest revision's bounds. */
    public void override(int minScale, int maxScale) {
        String newest = service().definition().latestCreated();
        settle(editor().override(service(), newest, new ScaleOverride(minScale, maxScale), POLICIES.planner()));
    }

    public void steer(Steering.Command command) {
        settle(editor().steer(service(), command));
    }

    public void undo(@Nullable String revision) {
        settle(editor().undo(service(), revision));
    }

    public void killFor(double seconds) {
        down = true;
        world.time().after(seconds, () -> {
            down = false;
            ServiceCapacity latest = world.sluice().isUp() ? capacity : null;
            capacity = null;
            Service stored = service();
            JsonMapper json = JsonMapper.shared();
            ServiceStatus status = json.readValue(json.writeValueAsString(stored.status()), ServiceStatus.class);
            settle(new Service(stored.definition(), status, stored.publication(), stored.revisions(), stored.events()));
            if (latest != null) {
                see(latest);
            }
        });
    }

    /** Takes a backup. Running the result restores it, and restarts the rollout service on it. */
    public Runnable backUp() {
        Service saved = service;
        return () -> {
            restored = true;
            service = null;
            capacity = null;
            if (saved == null) {
                world.sluice().forgetPlan();
            } else {
                settle(saved);
            }
        };
    }

    boolean wasRestored() {
        return restored;
    }

    void deploy(App app, Settings settings) {
        images++;
        edit(settings);
        world.cluster().install(service().definition().latestCreated(), app);
    }

    void see(ServiceCapacity seen) {
        capacity = seen;
        if (!down && service != null) {
            settle(service);
        }
    }

    private void settle(Service edited) {
        Service before = service;
        Service after = POLICIES.reconciler().settle(edited, capacity, now(), this::nextVersion);
        service = after;
        if (before == null
                || !before.definition().equals(after.definition())
                || !before.publication().equals(after.publication())) {
            world.autoscaler().plan(POLICIES.reconciler().plan(after));
        }
    }

    private long nextVersion() {
        versions = Math.max(versions + 1, world.time().instant().toEpochMilli());
        return versions;
    }

    private Editor editor() {
        return new Editor("admin", now(), this::nextVersion);
    }

    private Instant now() {
        return world.time().instant().truncatedTo(ChronoUnit.SECONDS);
    }

    private Service service() {
        return requireNonNull(service);
    }
}
