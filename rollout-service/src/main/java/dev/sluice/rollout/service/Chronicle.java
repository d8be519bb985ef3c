package dev.sluice.rollout.service;

import static java.util.stream.Collectors.joining;

import dev.sluice.contract.Decision;
import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.progress.Note;
import dev.sluice.rollout.revision.Findings;
import dev.sluice.rollout.revision.Retention;
import dev.sluice.rollout.service.Event.Reason;
import dev.sluice.rollout.traffic.Assignment;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Words the difference between two states of a service as events. */
@Decision
final class Chronicle {
    private Chronicle() {}

    static Service noteChanges(
            Service before,
            Service after,
            Set<String> observed,
            List<Note> transitions,
            List<Retention.Expired> expired,
            Instant now) {
        Service noted = after;
        for (String name : observed) {
            Findings was = before.revision(name).findings();
            Findings is =
                    after.revisions().getOrDefault(name, before.revision(name)).findings();
            Fault failure = is.failure();
            if (is.ready() && !was.ready()) {
                noted = noted.noting(
                        Reason.REVISION_READY, name, name + (was.proven() ? " has recovered" : " is ready"), null, now);
            } else if (failure != null && is.failed() && !was.failed()) {
                noted = noted.noting(
                        Reason.REVISION_FAILED,
                        name,
                        name + " failed with " + failure.reason() + ": " + failure.message(),
                        null,
                        now);
            }
        }
        for (Note note : transitions) {
            noted = noted.noting(note.reason(), note.revision(), note.message(), null, now);
        }
        String traffic = describe(after.status().served());
        if (!traffic.isEmpty() && !traffic.equals(describe(before.status().served()))) {
            noted = noted.noting(Reason.TRAFFIC_MOVED, null, "Traffic goes " + traffic, null, now);
        }
        for (Retention.Expired gone : expired) {
            noted = noted.noting(
                    Reason.REVISION_COLLECTED,
                    gone.revision(),
                    gone.revision() + " was removed: " + gone.reason(),
                    null,
                    now);
        }
        return noted;
    }

    private static String describe(List<Assignment> served) {
        return served.stream()
                .map(each -> each.percent() + "% to " + each.revisionName()
                        + (each.tag() == null ? "" : " (tag " + each.tag() + ")"))
                .collect(joining(", "));
    }
}
