package dev.sluice.gateway.cluster.docker;

import com.github.dockerjava.api.model.AuthConfig;
import com.github.dockerjava.core.DockerClientConfig;
import com.github.dockerjava.core.DockerClientConfigDelegate;
import org.jspecify.annotations.Nullable;

/**
 * Finds an image's credentials by its registry alone. Given the whole name, docker-java throws for some that the engine
 * takes, such as {@code ghcr.io/my--team/shop} and {@code index.docker.io/shop}, and misses Docker Hub's credentials for
 * {@code docker.io/shop}.
 */
final class Credentials extends DockerClientConfigDelegate {
    Credentials(DockerClientConfig config) {
        super(config);
    }

    @Override
    public @Nullable AuthConfig effectiveAuthConfig(String image) {
        String first = image.substring(0, image.indexOf('/') + 1);
        boolean hub = first.equals("docker.io/") || first.equals("index.docker.io/");
        return super.effectiveAuthConfig(hub ? "any" : first + "any");
    }
}
