package dev.sluice.cli.terminal;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A terminal that a person looks at. */
public record Screen(int rows, int columns, boolean colour, boolean movable) {
    /**
     * Java can't tell whether standard output alone is a terminal, so the script {@code sluice} does.
     *
     * @param size as {@code stty size} gives it; null if the output goes to a pipe or a file
     */
    public static @Nullable Screen of(@Nullable String size, Map<String, String> environment) {
        if (size == null) {
            return null;
        }
        String[] numbers = (size.matches("[1-9]\\d{0,3} [1-9]\\d{1,3}") ? size : "24 80").split(" ");
        boolean capable = !environment.getOrDefault("TERM", "dumb").equals("dumb");
        return new Screen(
                Integer.parseInt(numbers[0]),
                Integer.parseInt(numbers[1]),
                capable && environment.getOrDefault("NO_COLOR", "").isEmpty(),
                capable);
    }
}
