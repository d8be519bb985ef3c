package dev.sluice.simulator;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.autoscaler.fleet.Fleet;
import dev.sluice.autoscaler.fleet.Journal;
import dev.sluice.autoscaler.fleet.RevisionMemory;
import dev.sluice.autoscaler.fleet.Tally;
import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** The autoscaler's Postgres: written a moment late, and as JSON, so that a restart gets only what really is stored. */
public final class Database implements Journal {
    private static final double LAG_SECONDS = 0.25;

    private final Timeline time;
    private final Map<RevisionId, RevisionMemory> revisions = new LinkedHashMap<>();
    private final List<ScaleDecision> decisions = new ArrayList<>();
    private List<Activator.Identity> activators = List.of();
    private int crashes;
    private int writes;

    Database(Timeline time) {
        this.time = time;
    }

    public int writes() {
        return writes;
    }

    public List<ScaleDecision> decisions() {
        return decisions;
    }

    public void empty() {
        revisions.clear();
        activators = List.of();
    }

    void loseUnwritten() {
        crashes++;
    }

    Fleet.Memory load() {
        Map<RevisionId, RevisionMemory> read = new LinkedHashMap<>();
        JsonMapper json = JsonMapper.shared();
        revisions.forEach(
                (id, memory) -> read.put(id, json.readValue(json.writeValueAsString(memory), RevisionMemory.class)));
        return new Fleet.Memory(activators, read);
    }

    @Override
    public void remember(RevisionId revision, RevisionMemory memory) {
        write(() -> revisions.put(revision, memory));
    }

    @Override
    public void forget(RevisionId revision) {
        write(() -> revisions.remove(revision));
    }

    @Override
    public void rememberActivators(List<Activator.Identity> live) {
        write(() -> activators = live);
    }

    @Override
    public void decided(RevisionId revision, ScaleDecision decision) {
        write(() -> decisions.add(decision));
    }

    @Override
    public void tallied(RevisionId revision, Tally.Sums sums) {
        writes++;
    }

    @Override
    public void erase(ServiceId service) {
        write(decisions::clear);
    }

    private void write(Runnable change) {
        int crashesBefore = crashes;
        writes++;
        time.after(LAG_SECONDS, () -> {
            if (crashes == crashesBefore) {
                change.run();
            }
        });
    }
}
