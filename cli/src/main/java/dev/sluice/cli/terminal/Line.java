package dev.sluice.cli.terminal;

import java.util.ArrayList;
import java.util.List;

/**
 * One line of output. Text is disarmed as it is added, and a {@link Terminal} prints nothing but lines, so nothing that
 * a server or an app says can move the cursor, set the clipboard or pass for a line of its own.
 */
public final class Line {
    private static final int NARROWEST_TEXT = 30;

    private final List<Span> spans = new ArrayList<>();
    private int hang = -1;

    private record Span(Tone tone, String text) {}

    public static Line of(String text) {
        return new Line().add(text);
    }

    public static Line of(Tone tone, String text) {
        return new Line().add(tone, text);
    }

    public Line add(String text) {
        return add(Tone.PLAIN, text);
    }

    public Line add(Tone tone, String text) {
        spans.add(new Span(tone, disarm(text)));
        return this;
    }

    public Line add(Line other) {
        spans.addAll(other.spans);
        return this;
    }

    public Line padTo(int width) {
        return add(" ".repeat(Math.max(0, width - text().length())));
    }

    /** What follows is prose, which a narrow screen continues below this column. */
    public Line hang() {
        hang = text().length();
        return this;
    }

    public String text() {
        return render(false);
    }

    boolean isProse() {
        return hang >= 0;
    }

    String render(boolean colour) {
        var text = new StringBuilder();
        for (Span span : spans) {
            text.append(colour ? span.tone.paint(span.text) : span.text);
        }
        return text.toString();
    }

    List<Line> wrap(int columns) {
        String text = text();
        int indent = hang >= 0 && columns - hang >= NARROWEST_TEXT ? hang : Math.min(4, columns / 2);
        List<Line> rows = new ArrayList<>();
        int from = 0;
        do {
            int margin = rows.isEmpty() ? 0 : indent;
            int to = Math.min(text.length(), from + columns - margin);
            int space = to < text.length() ? text.lastIndexOf(' ', to) : -1;
            boolean atSpace = space > from;
            rows.add(new Line().padTo(margin).add(slice(from, atSpace ? space : to)));
            from = atSpace ? space + 1 : to;
        } while (from < text.length());
        return rows;
    }

    private Line slice(int from, int to) {
        var part = new Line();
        int at = 0;
        for (Span span : spans) {
            int start = Math.max(0, from - at);
            int end = Math.min(span.text.length(), to - at);
            if (start < end) {
                part.spans.add(new Span(span.tone, span.text.substring(start, end)));
            }
            at += span.text.length();
        }
        return part;
    }

    private static String disarm(String text) {
        var safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n') {
                safe.append("\\n");
            } else if ((Character.isISOControl(c) && c != '\t') || reordersOrBreaks(c)) {
                safe.append((c > 0xff ? "\\u%04x" : "\\x%02x").formatted((int) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    /** Unicode's line separators, and its overrides and isolates of the writing direction. */
    private static boolean reordersOrBreaks(char c) {
        return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }
}
