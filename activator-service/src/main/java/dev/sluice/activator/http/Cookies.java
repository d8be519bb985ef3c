package dev.sluice.activator.http;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.handler.codec.http.cookie.CookieHeaderNames;
import io.netty.handler.codec.http.cookie.DefaultCookie;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import io.netty.handler.codec.http.cookie.ServerCookieEncoder;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The cookie that keeps a user with one revision. */
public final class Cookies {
    private Cookies() {}

    public static @Nullable String read(HttpHeaders request, String name) {
        return request.getAll(HttpHeaderNames.COOKIE).stream()
                .flatMap(line -> ServerCookieDecoder.LAX.decodeAll(line).stream())
                .filter(cookie -> cookie.name().equals(name))
                .map(Cookie::value)
                .findFirst()
                .orElse(null);
    }

    public static Cookie fresh(String name) {
        var cookie = new DefaultCookie(name, UUID.randomUUID().toString());
        cookie.setPath("/");
        cookie.setHttpOnly(true);
        cookie.setSameSite(CookieHeaderNames.SameSite.Lax);
        return cookie;
    }

    /** Sets the cookie, unless it is the app's own and the app sets it. */
    public static void offer(HttpHeaders response, Cookie cookie) {
        if (response.getAll(HttpHeaderNames.SET_COOKIE).stream()
                .noneMatch(line -> line.startsWith(cookie.name() + "="))) {
            response.add(HttpHeaderNames.SET_COOKIE, ServerCookieEncoder.LAX.encode(cookie));
        }
    }
}
