package dev.sluice.rollout.input;

/**
 * One faulty field.
 *
 * @param document its place in the file, from 1
 * @param message what is wrong, and the fix
 */
public record Violation(int document, int line, String field, String message) {
    @Override
    public String toString() {
        return (line > 0 ? "line " + line + ": " : "") + (field.isEmpty() ? "" : field + ": ") + message;
    }
}
