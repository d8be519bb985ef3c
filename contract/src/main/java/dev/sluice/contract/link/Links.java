package dev.sluice.contract.link;

import java.net.URI;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where a service finds its neighbours, and the tokens that it holds. Each is given only those that it needs.
 *
 * @param url by name: {@code rollout}, {@code autoscaler}, {@code gateway}
 */
@ConfigurationProperties("sluice")
public record Links(
        @DefaultValue Map<String, URI> url, @DefaultValue Map<Role, String> token) {
    public static final int SHORTEST_TOKEN = 16;

    public Links {
        token.forEach((role, value) -> {
            if (value.length() < SHORTEST_TOKEN) {
                throw new IllegalArgumentException(
                        role.setting() + " needs at least " + SHORTEST_TOKEN + " characters");
            }
        });
    }

    public URI urlOf(String neighbour) {
        URI found = url.get(neighbour);
        if (found == null) {
            throw new IllegalStateException("Set sluice.url." + neighbour + " to that service's address");
        }
        return found;
    }

    public String tokenOf(Role role) {
        String found = token.get(role);
        if (found == null) {
            throw new IllegalStateException("Set " + role.setting() + "; Sluice has no default token");
        }
        return found;
    }

    @Override
    public String toString() {
        return "Links" + url;
    }
}
