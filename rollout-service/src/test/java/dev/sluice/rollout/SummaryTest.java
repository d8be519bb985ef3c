package dev.sluice.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.access.Grant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Services at a glance. */
class SummaryTest {
    private static final String ALL = "/api/v1/summary?search=default/glance";

    static final Rig rig = Rig.shared();

    @BeforeAll
    static void deployThree() {
        for (String name : List.of("glance-a", "glance-b", "glance-c")) {
            rig.put(name, Rig.manifest(name, "1", ""));
        }
        rig.bringUp("glance-a");
        rig.bringUp("glance-b");
    }

    @Test
    void theMostUrgentComeFirstAndCountsCoverEveryPage() {
        assertThat(names(ALL)).containsExactly("glance-c", "glance-a", "glance-b");
        assertThat(names(ALL + "&failing=default/glance-b")).containsExactly("glance-b", "glance-c", "glance-a");

        Rig.Answer page = rig.get(ALL + "&state=SERVING&skip=1&limit=1");
        assertThat(page.each("/items", "/name")).containsExactly("glance-b");
        assertThat(page.json().get("counts")).hasToString("{\"STARTING\":1,\"SERVING\":2}");
    }

    @Test
    void aSummaryHasTheScaleSettingsThatHoldAfterDefaults() {
        Rig.Answer summary = rig.service("glance-a/summary");
        assertThat(summary.at("/revisions/0/percent")).isEqualTo("100");
        assertThat(summary.at("/revisions/0/windowSeconds")).isEqualTo("60");
    }

    @Test
    void otherNamespacesAreNotEvenCounted() {
        assertThat(rig.get(ALL, Grant.HEADER, "ci VIEWER shop").text().strip())
                .isEqualTo("{\"counts\":{},\"items\":[]}");
    }

    @Test
    void aWrongParameterIsRefusedWithAdvice() {
        assertThat(rig.get(ALL + "&state=SERVNG").at("/detail")).contains("did you mean 'SERVING'");
        assertThat(rig.get(ALL + "&skip=-1").status()).isEqualTo(400);
    }

    private static List<String> names(String path) {
        return rig.get(path).each("/items", "/name");
    }
}
