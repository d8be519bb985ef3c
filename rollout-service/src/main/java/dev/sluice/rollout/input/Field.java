package dev.sluice.rollout.input;

import dev.sluice.contract.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * A place in a document, which may be empty. Reading it as the wrong thing records a violation and gives a harmless
 * value, so that checking goes on and finds the other faults too.
 */
public final class Field {
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?(\\d{1,20}(\\.\\d{0,20})?|\\.\\d{1,20})([eE][+-]?\\d{1,2})?");

    private final Source source;
    private final List<Object> steps;
    private final @Nullable Object value;

    Field(Source source, List<Object> steps, @Nullable Object value) {
        this.source = source;
        this.steps = steps;
        this.value = value;
    }

    /** Values that came from no file. */
    public static Field of(Object value, Violations violations) {
        return new Field(new Source(1, null, violations), List.of(), value);
    }

    /** Values that were checked when they came in. */
    public static Field of(Object value) {
        return of(value, new Violations());
    }

    /** The same place with another value. */
    public Field holding(@Nullable Object other) {
        return new Field(source, steps, other);
    }

    public @Nullable Object value() {
        return value;
    }

    public boolean present() {
        return value != null;
    }

    public String key() {
        return steps.isEmpty() ? "" : steps.get(steps.size() - 1).toString();
    }

    public Field get(String key) {
        return child(key, value instanceof Map<?, ?> map ? map.get(key) : null);
    }

    public Field or(Field other) {
        return present() ? this : other;
    }

    public List<Field> entries() {
        return value instanceof Map<?, ?> map
                ? map.keySet().stream().map(key -> get(key.toString())).toList()
                : List.of();
    }

    public List<Field> items() {
        return value instanceof List<?> list
                ? IntStream.range(0, list.size())
                        .mapToObj(i -> child(i, list.get(i)))
                        .toList()
                : List.of();
    }

    /** The map itself, to write defaults into; a spare one if this place holds none. */
    @SuppressWarnings("unchecked") // Documents have only text keys.
    public Map<String, Object> map() {
        return value instanceof Map<?, ?> map ? (Map<String, Object>) map : new TreeMap<>();
    }

    /** The map under {@code key}, made if it is missing. */
    public Field open(String key) {
        return child(key, map().computeIfAbsent(key, missing -> new TreeMap<String, Object>()));
    }

    public Map<String, String> texts() {
        Map<String, String> texts = new TreeMap<>();
        entries().forEach(entry -> texts.put(entry.key(), entry.text()));
        return texts;
    }

    /** Empty if there is no value. */
    public String text() {
        return value == null ? "" : value.toString();
    }

    /** The value, for a message. */
    public String quoted() {
        return "'" + StringUtils.abbreviate(text(), 80) + "'";
    }

    public boolean flag() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off", "" -> false;
            default -> refuse("must be true or false, not " + quoted(), false);
        };
    }

    /** Zero if there is no value. */
    public int whole(int least, int most) {
        return present() ? (int) wholeLong(least, most) : 0;
    }

    public long wholeLong(long least, long most) {
        BigDecimal number = decimal();
        if (number == null || number.stripTrailingZeros().scale() > 0) {
            return refuse("must be a whole number, not " + quoted(), least);
        }
        if (number.compareTo(BigDecimal.valueOf(least)) < 0) {
            return refuse("must be at least " + least + ", not " + quoted(), least);
        }
        if (number.compareTo(BigDecimal.valueOf(most)) > 0) {
            return refuse("must be at most " + most + ", not " + quoted(), most);
        }
        return number.longValue();
    }

    public double number(double least, double most) {
        BigDecimal number = decimal();
        if (number == null || number.doubleValue() < least || number.doubleValue() > most) {
            return refuse("must be a number from " + plain(least) + " to " + plain(most) + ", not " + quoted(), least);
        }
        return number.doubleValue();
    }

    public Duration duration(Duration least, Duration most) {
        Duration duration = GoDuration.parse(text().strip());
        if (duration == null) {
            return refuse("must be a duration with its unit, such as 90s, 1m30s or 48h, not " + quoted(), least);
        }
        if (duration.compareTo(least) < 0 || duration.compareTo(most) > 0) {
            return refuse(
                    "must be from " + Durations.text(least) + " to " + Durations.text(most) + ", not " + quoted(),
                    least);
        }
        return duration;
    }

    public Duration wholeSeconds(Duration least, Duration most) {
        Duration duration = duration(least, most);
        return duration.toNanosPart() == 0 ? duration : refuse("must be whole seconds, not " + quoted(), least);
    }

    /** Empty if there is no value. */
    public String oneOf(String... choices) {
        return text().isEmpty() || List.of(choices).contains(text())
                ? text()
                : refuse("can't be " + quoted() + "; " + Spelling.advice(text(), List.of(choices)), "");
    }

    public void refuse(String message) {
        source.refuse(steps, message);
    }

    public void refuseIf(boolean wrong, String message) {
        if (wrong) {
            refuse(message);
        }
    }

    /** A complaint about this place that is answered by itself. */
    public Refusal refusal(HttpStatus status, String message) {
        return Refusal.of(status, List.of(source.violation(steps, message)));
    }

    private <T> T refuse(String message, T instead) {
        refuse(message);
        return instead;
    }

    private @Nullable BigDecimal decimal() {
        String digits = text().strip();
        return DECIMAL.matcher(digits).matches() ? new BigDecimal(digits) : null;
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    private Field child(Object step, @Nullable Object childValue) {
        List<Object> path = new ArrayList<>(steps);
        path.add(step);
        return new Field(source, path, childValue);
    }
}
