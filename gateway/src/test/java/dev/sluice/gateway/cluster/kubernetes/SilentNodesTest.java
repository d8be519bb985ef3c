package dev.sluice.gateway.cluster.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class SilentNodesTest {
    static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");

    final SilentNodes nodes = new SilentNodes();

    @Test
    void aNodeThatIsCalledSilentAfterAnOutageIsNotLostIfItsKubeletObjects() {
        nodes.saw("a", node("Unknown", NOW.minusSeconds(60)), NOW);
        assertThat(nodes.isLost("a", NOW.plusSeconds(10))).isFalse();

        nodes.saw("a", node("True", NOW), NOW.plusSeconds(10));

        assertThat(nodes.isLost("a", NOW.plusSeconds(60))).isFalse();
    }

    @Test
    void oneThatStaysSilentIsLostHoweverOftenItIsWrittenTo() {
        nodes.saw("a", node("Unknown", NOW), NOW);
        nodes.saw("a", node("Unknown", NOW), NOW.plusSeconds(15));

        assertThat(nodes.isLost("a", NOW.plus(SilentNodes.TIME_TO_OBJECT))).isTrue();
    }

    @Test
    void aNewGatewayKnowsAtOnceOfANodeThatWasLostLongAgo() {
        nodes.saw("a", node("Unknown", NOW.minusSeconds(600)), NOW);

        assertThat(nodes.isLost("a", NOW)).isTrue();
    }

    static Node node(String ready, Instant since) {
        return new NodeBuilder()
                .withNewStatus()
                .addNewCondition()
                .withType("Ready")
                .withStatus(ready)
                .withLastTransitionTime(since.toString())
                .endCondition()
                .endStatus()
                .build();
    }
}
