package dev.sluice.e2e.architecture;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Plain Java, in a class and in every class of Sluice's that it leads to. What is not listed as plain isn't. */
final class Purity extends ArchCondition<JavaClass> {
    private static final Set<String> PLAIN_PACKAGES = Set.of(
            "java.lang",
            "java.lang.annotation",
            "java.lang.invoke",
            "java.lang.runtime",
            "java.math",
            "java.nio.charset",
            "java.text",
            "java.time",
            "java.time.format",
            "java.time.temporal",
            "java.util",
            "java.util.function",
            "java.util.random",
            "java.util.regex",
            "java.util.stream",
            "org.jspecify.annotations");

    /** Values that live among I/O and threads. */
    private static final Set<String> PLAIN_CLASSES =
            Set.of("java.io.Serializable", "java.net.URI", "java.util.concurrent.TimeUnit");

    private static final Pattern IMPURE_CLASS = Pattern.compile("java\\.lang\\.(Thread.*|Runtime|Process.*|ClassLoader)"
            + "|java\\.time\\.(Clock|InstantSource)|java\\.util\\.(Timer.*|Date|.*Calendar|ServiceLoader)");

    private static final Pattern IMPURE_MEMBER = Pattern.compile(String.join(
            "|",
            "java\\.lang\\.System\\.(?!arraycopy).*",
            "java\\.lang\\.(Strict)?Math\\.random.*",
            "java\\.time\\..*\\.(now|systemDefault)\\(.*",
            "java\\.util\\.(Splittable)?Random\\.<init>\\(\\)",
            "java\\.util\\.random\\..*\\.(getDefault|of)\\(.*",
            "java\\.util\\.UUID\\.randomUUID.*",
            "java\\.util\\.Collections\\.shuffle\\(java\\.util\\.List\\)",
            "java\\..*\\.(parallel\\w*|sleep|printStackTrace)\\(.*",
            ".*\\.(wait|notify|notifyAll)\\((long)?\\)"));

    Purity() {
        super("use no framework, I/O, threads, clock or unseeded randomness");
    }

    @Override
    public void check(JavaClass decision, ConditionEvents events) {
        Map<JavaClass, String> trails = new HashMap<>(Map.of(decision, decision.getName()));
        Queue<JavaClass> open = new ArrayDeque<>(List.of(decision));
        while (!open.isEmpty()) {
            JavaClass reached = open.remove();
            String trail = trails.get(reached);
            List<String> found = impurities(reached).distinct().sorted().toList();
            if (!found.isEmpty()) {
                events.add(SimpleConditionEvent.violated(decision, trail + " uses " + found));
                continue;
            }
            for (Dependency dependency : reached.getDirectDependenciesFromSelf()) {
                JavaClass next = target(dependency);
                if (isOurs(next) && trails.putIfAbsent(next, trail + " -> " + next.getSimpleName()) == null) {
                    open.add(next);
                }
            }
        }
    }

    private static Stream<String> impurities(JavaClass type) {
        return Stream.concat(
                type.getDirectDependenciesFromSelf().stream()
                        .map(Purity::target)
                        .filter(used -> !isOurs(used) && !isPlain(used))
                        .map(JavaClass::getName),
                type.getAccessesFromSelf().stream()
                        .map(access -> access.getTarget().getFullName())
                        .filter(IMPURE_MEMBER.asMatchPredicate()));
    }

    private static JavaClass target(Dependency dependency) {
        return dependency.getTargetClass().getBaseComponentType();
    }

    private static boolean isOurs(JavaClass type) {
        return type.getName().startsWith("dev.sluice.");
    }

    private static boolean isPlain(JavaClass type) {
        return type.isPrimitive()
                || PLAIN_CLASSES.contains(type.getName())
                || (PLAIN_PACKAGES.contains(type.getPackageName())
                        && !IMPURE_CLASS.matcher(type.getName()).matches());
    }
}
