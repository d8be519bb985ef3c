package dev.sluice.gateway.admin.dashboard;

import static org.springframework.security.web.server.util.matcher.ServerWebExchangeMatchers.pathMatchers;

import dev.sluice.contract.link.Links;
import dev.sluice.contract.link.Role;
import dev.sluice.gateway.admin.access.Tokens;
import dev.sluice.gateway.admin.dashboard.session.BrowserGuard;
import dev.sluice.gateway.admin.dashboard.session.LogsRelay;
import dev.sluice.gateway.admin.dashboard.session.Sessions;
import dev.sluice.gateway.admin.dashboard.session.SignInGuard;
import java.net.InetAddress;
import java.util.List;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.security.web.server.MatcherSecurityWebFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;

/** Who gets into the dashboard. */
@Configuration(proxyBeanMethods = false)
class DashboardConfiguration {

    @Bean
    Sessions sessions(Tokens tokens, Links links) {
        return new Sessions(tokens, links.tokenOf(Role.SERVICE));
    }

    /** The guard is no bean, since every filter that is one would run for every path. */
    @Bean
    @Order(1)
    SecurityWebFilterChain dashboardChain(Sessions sessions, Environment settings) {
        return new MatcherSecurityWebFilterChain(
                pathMatchers("/", "/ui/**"), List.of(guard(settings), new SignInGuard(sessions)));
    }

    /** Ahead of all security chains. */
    @Bean
    @Order(-101)
    LogsRelay logsRelay(Sessions sessions, Environment settings) {
        return new LogsRelay(guard(settings), sessions);
    }

    private static BrowserGuard guard(Environment settings) {
        Binder binder = Binder.get(settings);
        return new BrowserGuard(
                binder.bind("sluice.dashboard.hosts", Bindable.listOf(String.class))
                        .orElseGet(List::of),
                binder.bind("server.address", InetAddress.class)
                        .map(InetAddress::isLoopbackAddress)
                        .orElseGet(() -> false));
    }
}
