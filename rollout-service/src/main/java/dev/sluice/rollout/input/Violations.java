package dev.sluice.rollout.input;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.springframework.http.HttpStatus;

/** Gathers all that is wrong with an input, so that one answer can list it. */
public final class Violations {
    private static final int MOST = 100;

    private final List<Violation> found = new ArrayList<>();

    /** Keeps the first complaint about a field. Later ones, about it or its parts, would only be its echo. */
    void add(Violation violation) {
        if (found.stream().noneMatch(earlier -> covers(earlier, violation))) {
            found.add(violation);
        }
        if (found.size() == MOST) {
            // Nobody reads further, and looking for the word meant is slow.
            refuseIfAny(HttpStatus.UNPROCESSABLE_CONTENT);
        }
    }

    public List<Violation> list() {
        return found.stream().sorted(Comparator.comparingInt(Violation::line)).toList();
    }

    public void refuseIfAny(HttpStatus status) {
        if (!found.isEmpty()) {
            throw Refusal.of(status, list());
        }
    }

    private static boolean covers(Violation earlier, Violation later) {
        return earlier.document() == later.document()
                && (later.field().equals(earlier.field())
                        || later.field().startsWith(earlier.field() + ".")
                        || later.field().startsWith(earlier.field() + "["));
    }
}
