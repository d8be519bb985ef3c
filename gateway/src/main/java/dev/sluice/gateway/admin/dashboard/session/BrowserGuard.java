package dev.sluice.gateway.admin.dashboard.session;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Keeps other sites from using a visitor's browser against the dashboard. */
public final class BrowserGuard implements WebFilter {
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "same-origin",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    /** Names that nobody else's DNS can point here. */
    private static final Pattern LOCAL = Pattern.compile("(.+\\.)?localhost|[0-9.]+|\\[.+]");

    private static final List<HttpMethod> READS = List.of(HttpMethod.GET, HttpMethod.HEAD);

    private final List<String> hosts;
    private final boolean anyHost;

    /**
     * A page whose name was rebound to this address has no cookie, and so gets no further than signing in. Where the
     * dashboard's names are known, it doesn't get that far.
     *
     * @param hosts the names that it has beside local ones
     * @param loopback it listens only on this machine, and so has no other names unless it is told
     */
    public BrowserGuard(List<String> hosts, boolean loopback) {
        this.hosts = hosts.stream().map(host -> host.toLowerCase(Locale.ROOT)).toList();
        this.anyHost = hosts.isEmpty() && !loopback;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        exchange.getResponse().getHeaders().setAll(HEADERS);
        String host = hostOf(exchange);
        if (!anyHost && !hosts.contains(host) && !LOCAL.matcher(host).matches()) {
            return forbidden("The dashboard doesn't answer to this host name. Add it to sluice.dashboard.hosts.");
        }
        if (!READS.contains(exchange.getRequest().getMethod()) && !isFromOwnPage(exchange.getRequest())) {
            return forbidden("Only the dashboard's own pages may send this. Scripts use the REST API.");
        }
        return chain.filter(exchange);
    }

    static String hostOf(ServerWebExchange exchange) {
        return requireNonNullElse(exchange.getRequest().getURI().getHost(), "").toLowerCase(Locale.ROOT);
    }

    /**
     * Another origin can't add htmx's header without a preflight, which is never granted. SameSite would not be enough:
     * users' apps run on the same site. Browsers send Sec-Fetch-Site only over TLS and to localhost.
     */
    private static boolean isFromOwnPage(ServerHttpRequest request) {
        HttpHeaders headers = request.getHeaders();
        String site = headers.getFirst("Sec-Fetch-Site");
        String origin = requireNonNullElse(headers.getOrigin(), "");
        boolean sameOrigin =
                site == null ? origin.endsWith("://" + request.getURI().getRawAuthority()) : site.equals("same-origin");
        return sameOrigin && headers.containsHeader("HX-Request");
    }

    private static Mono<Void> forbidden(String why) {
        return Mono.error(new ResponseStatusException(HttpStatus.FORBIDDEN, why));
    }
}
