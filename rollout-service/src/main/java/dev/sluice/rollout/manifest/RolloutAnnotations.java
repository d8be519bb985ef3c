package dev.sluice.rollout.manifest;

import dev.sluice.contract.plan.Split;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.progress.Policy;
import dev.sluice.rollout.verdict.Margins;
import dev.sluice.rollout.walk.MaxSurge;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a service's {@code sluice.dev/} annotations, each over the cluster's default of the same name. */
public record RolloutAnnotations(Field annotations, Field defaults) {
    /** The keys under {@code sluice.config.rollout}, with their built-in values. */
    public static final String DEFAULTS = """
            strategy=canary canary-steps=5,20,50 step-time=15s pause-at= error-margin=0.5 latency-margin=30
            warm-up=15s on-failure=rollback on-thin-evidence=promote max-surge=100% sticky-cookie= sticky-header=""";

    private static final String DURATION = Keys.SERVING + "rollout-duration";
    private static final String LEGACY_DURATION = Keys.SERVING + "rolloutDuration";
    private static final Duration LONGEST = Duration.ofDays(7);
    private static final int MOST_STEPS = 20;

    static Stream<String> keys() {
        return Stream.concat(
                Stream.of(DEFAULTS.split("\\s+")).map(pair -> Keys.SLUICE + pair.substring(0, pair.indexOf('='))),
                Stream.of(DURATION, LEGACY_DURATION));
    }

    /** What is wrong goes to the fields' violations. */
    public Policy policy() {
        Policy.Strategy strategy = switch (choice("strategy").oneOf("canary", "blue-green", "direct")) {
            case "blue-green" -> Policy.Strategy.BLUE_GREEN;
            case "direct" -> Policy.Strategy.DIRECT;
            default -> Policy.Strategy.CANARY;
        };
        List<Integer> steps = percents(setting("canary-steps"), 1);
        own("canary-steps")
                .refuseIf(
                        own("canary-steps").present() && steps.isEmpty() && strategy == Policy.Strategy.CANARY,
                        "is empty, so nothing would be judged; give steps, as in '5,20,50', or use the strategy 'direct'");
        Set<Integer> pauseAt = new TreeSet<>(percents(setting("pause-at"), 0));
        for (int percent : pauseAt) {
            boolean step = strategy == Policy.Strategy.CANARY && steps.contains(percent) && percent < 100;
            own("pause-at")
                    .refuseIf(
                            own("pause-at").present() && percent > 0 && !step,
                            percent
                                    + " is not a step; use 0, which is before any traffic, or a canary's step below 100");
        }
        boolean blueGreen = strategy == Policy.Strategy.BLUE_GREEN;
        MaxSurge surge = maxSurge(setting("max-surge"));
        own("max-surge")
                .refuseIf(
                        blueGreen && own("max-surge").present() && !(surge.percent() && surge.amount() >= 100),
                        "can't be honoured by blue-green, which needs room for both sides; remove one of the two");
        return new Policy(
                strategy,
                steps,
                stepTime(steps),
                pauseAt,
                new Margins(percentage(setting("error-margin"), 100), percentage(setting("latency-margin"), 100_000)),
                setting("warm-up").wholeSeconds(Duration.ZERO, LONGEST),
                choice("on-failure").oneOf("rollback", "halt").equals("halt"),
                choice("on-thin-evidence").oneOf("promote", "pause").equals("pause"),
                blueGreen ? MaxSurge.DOUBLE : surge,
                stickiness());
    }

    /** Knative's duration is that of the whole rollout, so the steps divide it. */
    private Duration stepTime(List<Integer> steps) {
        Duration stepTime = setting("step-time").wholeSeconds(Duration.ZERO, LONGEST);
        Field written = annotations.get(DURATION).or(annotations.get(LEGACY_DURATION));
        Duration whole = written.present() ? written.wholeSeconds(Duration.ZERO, LONGEST) : Duration.ZERO;
        if (whole.isZero()) {
            return stepTime;
        }
        written.refuseIf(own("step-time").present(), "says the same as sluice.dev/step-time; remove one of the two");
        long judged = Math.max(1, steps.stream().filter(step -> step < 100).count());
        return Duration.ofSeconds((whole.toSeconds() + judged - 1) / judged);
    }

    private Split.@Nullable Stickiness stickiness() {
        boolean ownChoice =
                own("sticky-cookie").present() || own("sticky-header").present();
        Field cookie = ownChoice ? own("sticky-cookie") : defaults.get("sticky-cookie");
        Field header = ownChoice ? own("sticky-header") : defaults.get("sticky-header");
        header.refuseIf(
                !cookie.text().isEmpty() && !header.text().isEmpty(),
                "can't be set beside sticky-cookie; remove one of the two");
        Field name = cookie.text().isEmpty() ? header : cookie;
        if (name.text().isEmpty()) {
            return null;
        }
        name.refuseIf(
                !name.text().matches("[-\\w.]{1,128}"),
                "must be a name of letters, digits, '-', '_' and '.', not " + name.quoted());
        return new Split.Stickiness(cookie.text().isEmpty() ? Split.Carrier.HEADER : Split.Carrier.COOKIE, name.text());
    }

    private static MaxSurge maxSurge(Field field) {
        return new MaxSurge(
                bare(field, field.text()).whole(0, 100_000),
                field.text().strip().endsWith("%"));
    }

    private static double percentage(Field field, double most) {
        return bare(field, field.text()).number(0, most) / 100;
    }

    private static List<Integer> percents(Field field, int least) {
        if (field.text().isBlank()) {
            return List.of();
        }
        String[] parts = field.text().split(",", MOST_STEPS + 1);
        field.refuseIf(
                Stream.of(parts)
                        .limit(MOST_STEPS)
                        .anyMatch(part -> !part.strip().matches("[-+]?\\d+(\\.0*)?\\s*%?")),
                "must be whole percentages with commas between them, as in '5,20,50', not " + field.quoted());
        field.refuseIf(parts.length > MOST_STEPS, "may have at most " + MOST_STEPS + " percentages");
        List<Integer> percents = Stream.of(parts)
                .limit(MOST_STEPS)
                .map(part -> bare(field, part).whole(least, 100))
                .toList();
        field.refuseIf(
                !percents.equals(List.copyOf(new TreeSet<>(percents))),
                "must rise, as in '5,20,50', not " + field.quoted());
        return percents;
    }

    /** A number, which may be written with its percent sign. */
    private static Field bare(Field field, String text) {
        return field.holding(text.strip().replaceFirst("%$", ""));
    }

    /** An empty one, as an unfilled template leaves it, chooses nothing. */
    private Field choice(String name) {
        return own(name).text().isEmpty() ? defaults.get(name) : own(name);
    }

    private Field setting(String name) {
        return own(name).or(defaults.get(name));
    }

    private Field own(String name) {
        return annotations.get(Keys.SLUICE + name);
    }
}
