package dev.sluice.gateway.admin.dashboard.view;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.DeltaType;
import java.util.ArrayList;
import java.util.List;

/** What differs between two texts, with a little of what doesn't around it. */
public record Diff(List<Row> rows) {
    private static final int CONTEXT = 3;

    /** Finding the shortest edit takes time by the square of its length. */
    private static final int MOST_LINES = 3_000;

    /** {@code kind} is a class in the style sheet. */
    public record Row(String kind, String sign, String text) {}

    public static Diff between(String before, String after) {
        List<String> from = before.lines().toList();
        List<String> to = after.lines().toList();
        if (Math.max(from.size(), to.size()) > MOST_LINES) {
            return new Diff(List.of(gap("Too long to compare: more than " + Words.count(MOST_LINES, "line"))));
        }
        List<Row> rows = new ArrayList<>();
        var deltas = DiffUtils.diff(from, to, true).getDeltas();
        for (int index = 0; index < deltas.size(); index++) {
            var delta = deltas.get(index);
            if (delta.getType() != DeltaType.EQUAL) {
                delta.getSource().getLines().forEach(line -> rows.add(new Row("removed", "−", line)));
                delta.getTarget().getLines().forEach(line -> rows.add(new Row("added", "+", line)));
            } else if (deltas.size() > 1) {
                int head = index == 0 ? 0 : CONTEXT;
                int tail = index == deltas.size() - 1 ? 0 : CONTEXT;
                rows.addAll(shortened(delta.getSource().getLines(), head, tail));
            }
        }
        return new Diff(rows);
    }

    private static List<Row> shortened(List<String> lines, int head, int tail) {
        List<Row> rows = new ArrayList<>(
                lines.stream().map(line -> new Row("same", " ", line)).toList());
        int hidden = lines.size() - head - tail;
        if (hidden > CONTEXT) {
            rows.subList(head, head + hidden).clear();
            rows.add(head, gap(Words.count(hidden, "unchanged line")));
        }
        return rows;
    }

    private static Row gap(String words) {
        return new Row("gap", " ", words);
    }
}
