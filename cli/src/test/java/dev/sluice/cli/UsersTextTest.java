package dev.sluice.cli;

import static dev.sluice.cli.Stage.SHOP;
import static dev.sluice.cli.Stage.json;
import static dev.sluice.cli.Stage.shop;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What users and their apps wrote stays text. */
class UsersTextTest {
    private static final String ODD = "odd\\u001b[2J\\u0007\\r\\u009b\\u007f\\u0085\\u202e\\u00e9\\nend";

    @AutoClose
    private final Stage stage = new Stage();

    UsersTextTest() throws IOException {}

    @BeforeEach
    void everyFieldHoldsControlCharacters() throws IOException {
        stage.answers(SHOP, json(shop("False", ODD)));
        String item = """
                {"items": [{"name": "pod", "revision": "@", "message": "@", "sentence": "@", "reason": "@",
                  "actor": "@", "fault": {"message": "@"}, "endedAt": "2027-01-01T00:00:00Z"}]}
                """.replace("@", ODD);
        for (String list :
                new String[] {"pods", "events", "rollouts", "rollouts/pause", "scaling", "scaling/decisions"}) {
            stage.answers(SHOP + "/" + list, json(item));
        }
        stage.answers(SHOP + "/pods/pod/logs", json("\033[31modd\033[0m\033]0;title\007\rover\r\n"));
        stage.answers("/api/v1/apply", Stage.reply(422, "{\"detail\": \"" + ODD + "\"}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "describe shop",
                "explain shop",
                "get pods shop",
                "get events shop",
                "rollout history shop",
                "rollout status shop",
                "rollout pause shop",
                "logs shop",
                "apply -f -",
                "describe shop -o json",
                "describe shop -o yaml"
            })
    void noControlCharacterGetsOut(String command) {
        Stage.Run run = stage.run(command.split(" "));

        assertThat(run.out() + run.err()).contains("odd").doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]");
    }

    @Test
    void dataKeepsEveryCharacter() {
        JsonNode original = JsonMapper.shared().readTree(shop("False", ODD));

        JsonNode asJson = JsonMapper.shared()
                .readTree(stage.run("get", "shop", "-o", "json").out());
        JsonNode asYaml = JsonMapper.shared()
                .valueToTree(
                        new Yaml().load(stage.run("get", "shop", "-o", "yaml").out()));

        assertThat(asJson).isEqualTo(original);
        assertThat(asYaml).isEqualTo(original);
    }
}
