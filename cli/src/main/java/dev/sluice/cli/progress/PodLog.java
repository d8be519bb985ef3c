package dev.sluice.cli.progress;

import dev.sluice.cli.Failure;
import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.ApiFailure;
import dev.sluice.cli.api.ServiceName;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Terminal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One container's log, read on from where the last read ended, and printed in whole lines. */
public final class PodLog {
    private static final int LONGEST_LINE = 1 << 20;
    private static final Pattern COLOUR_OR_RETURN = Pattern.compile("\033\\[[0-9;]*m|\r$");

    private final AdminApi api;
    private final ServiceName service;
    private final String pod;
    private final String container;
    private final int firstLines;
    private final Line label;
    private boolean begun;
    private boolean unreadable;
    private String position = "";
    private String unfinished = "";

    public PodLog(AdminApi api, ServiceName service, String pod, String container, int firstLines, Line label) {
        this.api = api;
        this.service = service;
        this.pod = pod;
        this.container = container;
        this.firstLines = firstLines;
        this.label = label;
    }

    /**
     * Prints what is new, and says whether there was anything.
     *
     * @param asked the user named the pod, so it is an error if there never was one
     */
    public boolean read(Terminal out, Terminal err, boolean asked) {
        if (begun && position.isEmpty()) {
            throw new Failure("this Sluice gives no position in a log, so -f would repeat lines. Upgrade it.");
        }
        AdminApi.LogPage page;
        try {
            page = api.logs(service, pod, container, firstLines, position);
        } catch (ApiFailure e) {
            // A pod on a lost node must not hide what the others write.
            if (e.isPassing()) {
                if (!unreadable) {
                    err.print("The log of " + pod + " can't be read now: " + e.explanation());
                }
                unreadable = true;
                return false;
            }
            boolean misnamed = !begun && (asked || e.explanation().contains("has no container"));
            if (!e.isAbsence() || misnamed) {
                throw e;
            }
            return false;
        }
        begun = true;
        unreadable = false;
        position = page.position();
        if (page.gap()) {
            out.print(rest());
            err.print(pod + " wrote faster than its log is kept, so lines are missing here.");
        }
        String text = unfinished + page.text();
        int end = text.lastIndexOf('\n') + 1;
        unfinished = text.substring(end);
        if (end > 0) {
            out.print(Stream.of(text.substring(0, end - 1).split("\n", -1))
                    .map(this::line)
                    .toList());
        }
        if (unfinished.length() > LONGEST_LINE) {
            out.print(rest());
        }
        return !page.text().isEmpty();
    }

    /** The last read failed, for a reason that may pass. */
    public boolean isUnreadable() {
        return unreadable;
    }

    /** Takes the line that has no end yet, if there is one. */
    public List<Line> rest() {
        List<Line> rest = unfinished.isEmpty() ? List.of() : List.of(line(unfinished));
        unfinished = "";
        return rest;
    }

    private Line line(String text) {
        return new Line().add(label).add(COLOUR_OR_RETURN.matcher(text).replaceAll(""));
    }
}
