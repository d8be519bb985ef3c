package dev.sluice.e2e.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import dev.sluice.contract.Decision;
import java.time.Instant;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** ArchUnit fails a rule that matches no class, so none of these passes on an empty import. */
class ArchitectureTest {
    private static final JavaClasses SLUICE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.sluice");

    private static final ArchRule DECISIONS_ARE_PURE = classes()
            .that(describe("are decisions", ArchitectureTest::isDecision))
            .should(new Purity());

    @Test
    void decisionsArePure() {
        DECISIONS_ARE_PURE.check(SLUICE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"activator", "autoscaler", "rollout", "gateway", "cli", "contract"})
    void aModuleKnowsOnlyItselfAndTheContract(String module) {
        String own = "dev.sluice." + module + "..";
        classes()
                .that()
                .resideInAPackage(own)
                .should()
                .onlyDependOnClassesThat(JavaClass.Predicates.resideInAnyPackage(own, "dev.sluice.contract..")
                        .or(JavaClass.Predicates.resideOutsideOfPackage("dev.sluice..")))
                .check(SLUICE);
    }

    @ParameterizedTest
    @CsvSource({"admin, cluster", "cluster, admin"})
    void theGatewaysHalvesShareOnlyTheProcess(String half, String other) {
        noClasses()
                .that()
                .resideInAPackage("dev.sluice.gateway." + half + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.sluice.gateway." + other + "..")
                .check(SLUICE);
    }

    @Test
    void theRuleForDecisionsSeesEachKindOfImpurity() {
        JavaClasses sample = new ClassFileImporter().importClasses(Impure.class, Indirect.class, Helper.class);

        assertThat(DECISIONS_ARE_PURE.evaluate(sample).getFailureReport().toString())
                .contains(
                        "Indirect -> Helper uses [java.time.Instant.now()]",
                        "Random.<init>()",
                        "System.out",
                        "Thread",
                        "JsonNode")
                .doesNotContain("Random.<init>(long)");
    }

    private static boolean isDecision(JavaClass type) {
        return type.isAnnotatedWith(Decision.class)
                || type.getPackage().isAnnotatedWith(Decision.class)
                || type.getEnclosingClass().filter(ArchitectureTest::isDecision).isPresent();
    }

    @Decision
    static class Impure {
        void decide(JsonNode framework) {
            System.out.println(new Random().nextInt() + new Random(7).nextInt());
            Thread.onSpinWait();
        }
    }

    @Decision
    static class Indirect {
        Object decide() {
            return Helper.clock();
        }
    }

    static class Helper {
        static Supplier<Instant> clock() {
            return Instant::now;
        }
    }
}
