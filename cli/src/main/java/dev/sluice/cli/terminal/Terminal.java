package dev.sluice.cli.terminal;

import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where lines go. On a screen, they scroll above a panel that is redrawn in place. */
public final class Terminal {
    private final PrintWriter out;
    private final @Nullable Screen screen;
    private List<Line> panel = List.of();

    public Terminal(PrintWriter out, @Nullable Screen screen) {
        this.out = out;
        this.screen = screen;
    }

    public boolean isScreen() {
        return screen != null;
    }

    public boolean hasPanel() {
        return screen != null && screen.movable();
    }

    /** Whoever read the output has gone, as {@code head} does. */
    public boolean isClosed() {
        return out.checkError();
    }

    public void print(String text) {
        print(text.isEmpty() ? List.of(new Line()) : text.lines().map(Line::of).toList());
    }

    public void print(Line line) {
        print(List.of(line));
    }

    public void print(List<Line> lines) {
        draw(lines, panel);
    }

    /** Replaces the panel, where there can be one. */
    public void show(List<Line> lines) {
        if (screen != null && screen.movable()) {
            int columns = screen.columns();
            // What has scrolled off the top can't be erased.
            List<Line> rows = lines.stream()
                    .flatMap(line -> line.wrap(columns).stream())
                    .limit(screen.rows() - 1L)
                    .toList();
            draw(List.of(), rows);
        }
    }

    /** In one write, so that nothing flickers and Ctrl-C leaves no mode switched. */
    private synchronized void draw(List<Line> lines, List<Line> nextPanel) {
        var text = new StringBuilder();
        boolean colour = screen != null && screen.colour();
        if (!panel.isEmpty()) {
            text.append("\r\033[").append(panel.size()).append("A\033[J");
        }
        lines.stream()
                .flatMap(this::fitted)
                .forEach(line -> text.append(line.render(colour)).append('\n'));
        if (!nextPanel.isEmpty()) {
            // With the terminal's own wrapping off, a wide character can't add a row that the next erasure misses.
            text.append("\033[?7l");
            nextPanel.forEach(line -> text.append(line.render(colour)).append('\n'));
            text.append("\033[?7h");
        }
        panel = nextPanel;
        out.print(text);
        out.flush();
    }

    private Stream<Line> fitted(Line line) {
        return screen != null && line.isProse() ? line.wrap(screen.columns()).stream() : Stream.of(line);
    }
}
