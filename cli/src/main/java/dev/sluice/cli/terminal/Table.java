package dev.sluice.cli.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Columns as wide as their widest cell. The last is prose. */
public final class Table {
    private static final int GAP = 2;

    private final List<List<Line>> rows = new ArrayList<>();

    public Table(String... headings) {
        if (headings.length > 0) {
            rows.add(Stream.of(headings).map(text -> Line.of(Tone.FAINT, text)).toList());
        }
    }

    /** A cell is a {@link Line}, or anything else as its text. */
    public Table row(Object... cells) {
        rows.add(Stream.of(cells)
                .map(cell -> cell instanceof Line line ? line : Line.of(cell.toString()))
                .toList());
        return this;
    }

    public List<Line> lines() {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<Line> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], row.get(i).text().length());
            }
        }
        return rows.stream().map(row -> line(row, widths)).toList();
    }

    private static Line line(List<Line> row, int[] widths) {
        var line = new Line();
        int column = 0;
        for (int i = 0; i < row.size(); i++) {
            if (!row.get(i).text().isEmpty()) {
                line.padTo(column).hang().add(row.get(i));
            }
            column += widths[i] + GAP;
        }
        return line;
    }
}
