package dev.sluice.activator.http;

import dev.sluice.activator.admission.Cause;
import dev.sluice.activator.admission.Refusal;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks a request's head, of either protocol, and brings it into the form that pods get. */
public final class RequestHeads {
    private static final Pattern ABSOLUTE = Pattern.compile("(?i)https?://([^/?#@]+)([/?].*)?", Pattern.DOTALL);

    private RequestHeads() {}

    /** Null if the request can be forwarded. */
    public static @Nullable Refusal normalize(HttpRequest request) {
        HttpHeaders headers = request.headers();
        if (request.method().equals(HttpMethod.CONNECT)) {
            return Cause.NOT_IMPLEMENTED.because("Sluice opens no tunnels for CONNECT.");
        }
        Iterator<? extends CharSequence> hosts = headers.valueCharSequenceIterator(HttpHeaderNames.HOST);
        if (!hosts.hasNext() || !isAuthority(hosts.next()) || hosts.hasNext()) {
            return Cause.BAD_REQUEST.because("A request needs exactly one valid Host header.");
        }
        String expectation = headers.get(HttpHeaderNames.EXPECT);
        if (expectation != null && !HttpHeaderValues.CONTINUE.contentEqualsIgnoreCase(expectation)) {
            return Cause.EXPECTATION_FAILED.because("The only expectation that Sluice knows is 100-continue.");
        }
        if (!normalizeTarget(request)) {
            return Cause.BAD_REQUEST.because("The request's target is not a path.");
        }
        boolean trailers = headers.contains(HttpHeaderNames.TE)
                && headers.containsValue(HttpHeaderNames.TE, HttpHeaderValues.TRAILERS, true);
        Http1.stripHopByHop(headers);
        headers.remove(HttpHeaderNames.TE).remove(HttpHeaderNames.PROXY_AUTHORIZATION);
        if (trailers) {
            headers.add(HttpHeaderNames.TE, HttpHeaderValues.TRAILERS);
        }
        request.setProtocolVersion(HttpVersion.HTTP_1_1);
        return null;
    }

    /** RFC 9110, 9.2.2 */
    public static boolean isIdempotent(HttpRequest request) {
        return switch (request.method().name()) {
            case "GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE" -> true;
            default -> false;
        };
    }

    /** About the memory that a head takes. */
    public static int size(HttpRequest request) {
        int size = request.uri().length();
        for (var headers = request.headers().iteratorCharSequence(); headers.hasNext(); ) {
            Map.Entry<CharSequence, CharSequence> header = headers.next();
            size += 100 + header.getKey().length() + header.getValue().length();
        }
        return size;
    }

    private static boolean normalizeTarget(HttpRequest request) {
        String target = request.uri();
        if (!target.startsWith("/")) {
            // RFC 9112, 3.2.2: the host in an absolute target wins, and the app must see the one that was routed on.
            Matcher absolute = ABSOLUTE.matcher(target);
            if (!absolute.matches() || !isAuthority(absolute.group(1))) {
                return target.equals("*") && request.method().equals(HttpMethod.OPTIONS);
            }
            request.headers().set(HttpHeaderNames.HOST, absolute.group(1));
            String rest = Objects.toString(absolute.group(2), "");
            target = rest.startsWith("/") ? rest : "/" + rest;
            request.setUri(target);
        }
        boolean ascii = true;
        for (int i = 0; i < target.length(); i++) {
            char c = target.charAt(i);
            if (c <= ' ' || c == 0x7f) {
                return false;
            }
            ascii &= c < 0x80;
        }
        if (!ascii) {
            // Each char is a raw byte, which the encoder would turn into two.
            request.setUri(target.chars()
                    .mapToObj(c -> c < 0x80 ? Character.toString(c) : "%%%02X".formatted(c & 0xff))
                    .collect(Collectors.joining()));
        }
        return true;
    }

    private static boolean isAuthority(CharSequence text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c <= ' ' || c >= 0x7f || c == '/' || c == '\\' || c == '@' || c == '?' || c == '#' || c == ',') {
                return false;
            }
        }
        return !text.isEmpty();
    }
}
