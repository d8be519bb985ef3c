package dev.sluice.gateway.admin.dashboard;

import dev.sluice.gateway.admin.dashboard.session.Sessions;
import dev.sluice.gateway.admin.dashboard.session.SignInGuard;
import dev.sluice.gateway.admin.dashboard.view.Page;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Trades a token for a session. A link carries the token after its '#', which no server or proxy sees. */
@RestController
class SignInController {
    private final Sessions sessions;

    SignInController(Sessions sessions) {
        this.sessions = sessions;
    }

    @GetMapping(SignInGuard.SIGN_IN)
    Mono<Void> form(ServerWebExchange exchange, @RequestParam(defaultValue = "") String next) {
        return Html.window(exchange, new Page("Sign in", "signIn", next), null, false);
    }

    @PostMapping(SignInGuard.SIGN_IN)
    Mono<Void> signIn(ServerWebExchange exchange) {
        return Form.of(exchange)
                .flatMap(form -> sessions.open(exchange, form.get("token").strip())
                        ? Html.tell(exchange, "HX-Redirect", ownPage(form.get("next")))
                        : Html.send(exchange, 422, "That token isn't valid. It may have been revoked."));
    }

    @PostMapping("/ui/sign-out")
    Mono<Void> signOut(ServerWebExchange exchange) {
        sessions.close(exchange);
        return Html.tell(exchange, "HX-Redirect", SignInGuard.SIGN_IN);
    }

    private static String ownPage(String next) {
        return next.matches("/ui/[\\w/?&=%+.-]*") && !next.contains("..") ? next : "/ui/";
    }
}
