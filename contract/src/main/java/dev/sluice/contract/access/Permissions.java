package dev.sluice.contract.access;

import static java.util.Objects.requireNonNull;

import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/**
 * Which calls a grant allows. The rules go by method and namespace, so they cover a new path unasked. The admin door
 * applies them, and so does the service behind it. Each check throws a 403 that says why.
 */
public final class Permissions {
    private static final PathPattern NAMESPACED = pattern("/api/v1/namespaces/{namespace}/**");
    private static final PathPattern LOGS = pattern("/api/v1/namespaces/*/services/*/pods/*/logs/**");
    private static final PathPattern APPLY = pattern("/api/v1/apply");

    private Permissions() {}

    /** Where the path names no namespace, the handler must filter what it reads, and check what it applies. */
    public static void check(Grant grant, ServerHttpRequest request) {
        PathContainer path = request.getPath().pathWithinApplication();
        boolean reads = request.getMethod().equals(HttpMethod.GET);
        if (!reads && grant.role() != Grant.Level.DEPLOYER) {
            throw forbidden(grant, "is a viewer, and this call needs a deployer");
        }
        if (LOGS.matches(path) && !grant.seesSecrets()) {
            throw forbidden(grant, "is a viewer, and only a deployer may read a pod's logs");
        }
        PathPattern.PathMatchInfo namespaced = NAMESPACED.matchAndExtract(path);
        if (namespaced != null) {
            checkNamespace(grant, requireNonNull(namespaced.getUriVariables().get("namespace")));
        } else if (!reads && !APPLY.matches(path) && !grant.mayDeploy(Grant.EVERYWHERE)) {
            throw forbidden(grant, "is limited to some namespaces, and this call names none");
        }
    }

    public static void checkNamespace(Grant grant, String namespace) {
        if (!grant.mayRead(namespace)) {
            throw forbidden(
                    grant,
                    "has no access to namespace '" + namespace + "', only to " + String.join(", ", grant.namespaces()));
        }
    }

    private static ResponseStatusException forbidden(Grant grant, String why) {
        return new ResponseStatusException(HttpStatus.FORBIDDEN, "The token '" + grant.name() + "' " + why + ".");
    }

    private static PathPattern pattern(String pattern) {
        return PathPatternParser.defaultInstance.parse(pattern);
    }
}
