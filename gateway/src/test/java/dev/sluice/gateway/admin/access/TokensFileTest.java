package dev.sluice.gateway.admin.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokensFileTest {
    static final String FILE = "tokens: [{name: ci, role: viewer, namespaces: [shop], token: s3cret-s3cret-s3cret}]";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tokens:              | token:                 | the list 'tokens'
            namespaces: [shop],  | ``                     | tokens[0]: 'namespaces' must list
            [shop]               | []                     | 'namespaces' must list
            [shop]               | ['shop *']             | 'namespaces' must list
            viewer               | root                   | 'role' must be viewer or deployer
            viewer               | viewer, role: deployer | not valid YAML at line 1
            name: ci             | name: admin            | belongs to sluice.token.admin
            name: ci             | name: ci DEPLOYER      | 'name' must be
            token: s3cret        | token s3cret           | its fields must be
            token: s3cret        | token: *s3cret         | not valid YAML at line 1
            token: s3cret        | token: !!int s3cret    | not valid YAML
            token: s3cret        | sha256: s3cret         | 64 hexadecimal digits
            token: s3cret-s3cret | token: s3cret          | at least 16
            name: ci             | name: ci, sha256: a    | either 'token' or 'sha256'
            s3cret}              | s3cret-of-sluice}      | in use already
            """)
    void aFaultIsNamedAndNoWordOfTheFileIsQuoted(String good, String bad, String complaint) {
        assertThatThrownBy(() -> TokensFile.read(FILE.replace(good, bad), List.of("s3cret-s3cret-s3cret-of-sluice")))
                .isInstanceOf(TokensFile.Broken.class)
                .hasMessageContaining(complaint)
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# none yet", "tokens:", "tokens: []"})
    void aFileMayBeEmpty(String text) {
        assertThat(TokensFile.read(text, List.of())).isEmpty();
    }

    @Test
    void theDigestOfNothingLetsNobodyIn() {
        var tokens = new Tokens("token-of-the-admin");
        String file = FILE.replace("token: s3cret-s3cret-s3cret", "sha256: " + TokensFile.digest(""));

        tokens.replace(TokensFile.read(file, List.of()));

        assertThat(tokens.callerOf("")).isEmpty();
    }
}
