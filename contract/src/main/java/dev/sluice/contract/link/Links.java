package dev.sluice.contract.link;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where a service finds its neighbours, and the tokens that it holds. Each is given only those that it needs.
 *
 * @param url by name: {@code rollout}, {@code autoscaler}, {@code gateway}
 * @param token by role. The keys are text, since Spring reports one that it can't convert with another token's value
 */
@ConfigurationProperties("sluice")
public record Links(
        @DefaultValue Map<String, URI> url, @DefaultValue Map<String, String> token) {
    public static final int SHORTEST_TOKEN = 16;

    public Links {
        List<String> roles = Stream.of(Role.values()).map(Role::key).toList();
        token.forEach((role, value) -> {
            if (!roles.contains(role)) {
                throw new IllegalArgumentException(
                        "sluice.token." + role + " is not a setting; the tokens are " + roles);
            }
            if (value.length() < SHORTEST_TOKEN) {
                throw new IllegalArgumentException(
                        "sluice.token." + role + " needs at least " + SHORTEST_TOKEN + " characters");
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
        String found = token.get(role.key());
        if (found == null) {
            throw new IllegalStateException("Set sluice.token." + role.key() + "; Sluice has no default token");
        }
        return found;
    }

    @Override
    public String toString() {
        return "Links" + url;
    }
}
