package dev.sluice.gateway.admin.access;

import static org.springframework.security.web.server.util.matcher.ServerWebExchangeMatchers.anyExchange;
import static org.springframework.security.web.server.util.matcher.ServerWebExchangeMatchers.pathMatchers;

import dev.sluice.contract.access.Permissions;
import dev.sluice.contract.link.Bearer;
import dev.sluice.contract.link.Links;
import dev.sluice.contract.link.Role;
import dev.sluice.contract.link.TokenGuard;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationResult;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.server.MatcherSecurityWebFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.WebFilterChainProxy;
import org.springframework.security.web.server.authentication.AuthenticationWebFilter;
import org.springframework.security.web.server.authorization.AuthorizationWebFilter;
import org.springframework.security.web.server.context.SecurityContextServerWebExchangeWebFilter;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerResponse;

/**
 * Who gets into the gateway. The first chain that matches a path decides, and the last matches all. They are put
 * together by hand, since Spring Security's auto-configuration would slow every start for features that go unused.
 */
@Configuration(proxyBeanMethods = false)
class AccessConfiguration {
    @Bean
    Tokens tokens(Links links) {
        return new Tokens(links.tokenOf(Role.ADMIN));
    }

    @Bean
    @ConditionalOnProperty("sluice.access.file")
    TokensFileWatch tokensFile(
            @Value("${sluice.access.file}") String file, Tokens tokens, Links links, MeterRegistry meters) {
        var watch = new TokensFileWatch(Path.of(file), tokens, links.token().values());
        Gauge.builder("sluice.gateway.tokens.file.valid", () -> watch.isValid() ? 1 : 0)
                .register(meters);
        return watch;
    }

    @Bean
    @Order(-100)
    WebFilterChainProxy securityFilter(List<SecurityWebFilterChain> chains) {
        var proxy = new WebFilterChainProxy(chains);
        // The firewall refuses '..', which a mesh would resolve, carrying the service token out of the public API.
        // Its own message may quote a header, and so a token.
        proxy.setExchangeRejectedHandler((exchange, rejection) -> Mono.error(new ResponseStatusException(
                HttpStatus.BAD_REQUEST,
                "A path can't hold '..', '//', ';' or an encoded '/', '.' or '%', nor a header a control character.")));
        return proxy;
    }

    @Bean
    @Order(0)
    SecurityWebFilterChain internalChain(Links links) {
        return new MatcherSecurityWebFilterChain(
                pathMatchers("/internal/**"), List.of(new TokenGuard(links, Role.SERVICE)));
    }

    /** Metrics tell of every namespace, so the file's tokens don't open them. */
    @Bean
    @Order(0)
    SecurityWebFilterChain actuatorChain(Links links) {
        return new MatcherSecurityWebFilterChain(
                pathMatchers("/actuator/**"), List.of(new TokenGuard(links, Role.ADMIN)));
    }

    /** It reads no cookie and keeps no session, so there is no request for another site to forge. */
    @Bean
    @Order(Ordered.LOWEST_PRECEDENCE)
    SecurityWebFilterChain apiChain(Tokens tokens) {
        ReactiveAuthenticationManager alreadyKnown = Mono::just;
        var authentication = new AuthenticationWebFilter(alreadyKnown);
        authentication.setServerAuthenticationConverter(
                exchange -> Mono.<Authentication>justOrEmpty(tokens.callerOf(Bearer.tokenOf(exchange.getRequest())))
                        .switchIfEmpty(Mono.error(() -> Bearer.refusal(Bearer.ADVICE))));
        return new MatcherSecurityWebFilterChain(
                anyExchange(),
                List.of(
                        authentication,
                        new SecurityContextServerWebExchangeWebFilter(),
                        new AuthorizationWebFilter(AccessConfiguration::authorize),
                        untilRevoked(tokens)));
    }

    private static Mono<AuthorizationResult> authorize(Mono<Authentication> who, ServerWebExchange exchange) {
        return who.cast(Caller.class)
                .doOnNext(caller -> Permissions.check(caller.grant(), exchange.getRequest()))
                .hasElement()
                .map(AuthorizationDecision::new);
    }

    /** Ends a watch, or an upload that is held open, with its token. */
    private static WebFilter untilRevoked(Tokens tokens) {
        return (exchange, chain) -> exchange.<Caller>getPrincipal()
                .flatMap(caller -> Mono.using(
                        () -> tokens.revocationOf(caller)
                                .doOnSuccess(revoked -> hangUp(exchange))
                                .subscribe(),
                        vigil -> chain.filter(exchange),
                        Disposable::dispose));
    }

    /** Part of an answer may be on its way, and only a closed connection keeps that from passing for the whole. */
    private static void hangUp(ServerWebExchange exchange) {
        HttpServerResponse response = ServerHttpResponseDecorator.getNativeResponse(exchange.getResponse());
        response.withConnection(connection -> {
            var unused = connection.channel().close();
        });
    }
}
