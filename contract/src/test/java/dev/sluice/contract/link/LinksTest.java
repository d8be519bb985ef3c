package dev.sluice.contract.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class LinksTest {
    /** Spring Boot prints the value of the property that it blames for a failed start. */
    @ParameterizedTest
    @CsvSource({
        "sluice.token.metric, s3cret-that-is-long-enough, is not a setting",
        "sluice.token.metrics, s3cret, needs at least 16 characters"
    })
    void aFaultySettingIsRefusedWithNoTokenInTheReport(String setting, String value, String complaint) {
        var settings = new TreeMap<>(Map.of("sluice.token.admin", "s3cret-of-the-admin", setting, value));

        BindException failure = catchThrowableOfType(
                BindException.class,
                () -> new Binder(new MapConfigurationPropertySource(settings)).bind("sluice", Links.class));

        assertThat(failure.getProperty()).isNull();
        assertThat(failure)
                .rootCause()
                .hasMessageContaining(setting + " " + complaint)
                .hasMessageNotContaining("s3cret");
    }
}
