package dev.sluice.contract.access;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuotesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            shop-00001 failed with ExitCode3: Container app exited with code 3
            Container app exited with code 137 (OOMKilled)
            Container app exited
            Container app can't be started
            Pod "shop-00001-deployment-a" is invalid
            admission webhook "policy.example.com" denied the request
            ValidatingAdmissionPolicy 'env' with binding 'env' denied request
            """)
    void whatFollowsAnOpeningIsCut(String opening) {
        assertThat(Quotes.withheld(opening + ": s3cret\nContainer other exited: s3cret"))
                .isEqualTo(opening + ".");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Container app exited with code 3.",
                "pods \"shop\" is forbidden: exceeded quota: pods",
                "3 pods: load needs 3"
            })
    void otherSentencesStayWhole(String sentence) {
        assertThat(Quotes.withheld(sentence)).isEqualTo(sentence);
    }
}
