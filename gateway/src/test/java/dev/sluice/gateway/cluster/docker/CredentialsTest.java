package dev.sluice.gateway.cluster.docker;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.model.AuthConfig;
import com.github.dockerjava.core.DefaultDockerClientConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest {
    @ParameterizedTest
    @CsvSource({
        "shop:1, at-the-hub",
        "team/shop, at-the-hub",
        "docker.io/team/shop, at-the-hub",
        "index.docker.io/library/shop:1, at-the-hub",
        "example.com:5000/my--team/a__b:1, at-home",
        "example.com/team/shop, nobody"
    })
    void anImageGetsThoseOfItsOwnRegistry(String image, String user, @TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("config.json"), """
                {"auths": {"https://index.docker.io/v1/": {"username": "at-the-hub"},
                           "example.com:5000": {"username": "at-home"}}}""");
        var credentials = new Credentials(DefaultDockerClientConfig.createDefaultConfigBuilder()
                .withDockerConfig(directory.toString())
                .build());

        assertThat(Optional.ofNullable(credentials.effectiveAuthConfig(image))
                        .map(AuthConfig::getUsername)
                        .orElse("nobody"))
                .isEqualTo(user);
    }
}
