package dev.sluice.activator.http;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpScheme;
import io.netty.util.AsciiString;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A client's connection, and what apps are told about it. It keeps what the next request will most likely need. */
public final class Origin {
    private static final AsciiString FORWARDED = AsciiString.cached("forwarded");
    private static final AsciiString FORWARDED_FOR = AsciiString.cached("x-forwarded-for");
    private static final AsciiString FORWARDED_HOST = AsciiString.cached("x-forwarded-host");
    private static final AsciiString FORWARDED_PROTO = AsciiString.cached("x-forwarded-proto");
    private static final AsciiString PROXY_REQUEST = AsciiString.cached("k-proxy-request");
    private static final AsciiString ACTIVATOR = AsciiString.cached("activator");

    private final AsciiString ip;
    private final boolean internal;
    private final AsciiString scheme;
    private String authority = "";
    private String host = "";
    private AsciiString forwardedHost = AsciiString.EMPTY_STRING;
    private AsciiString forwarded = AsciiString.EMPTY_STRING;

    public Origin(InetSocketAddress client, boolean internal, HttpScheme scheme) {
        this.ip = new AsciiString(NetUtil.toAddressString(client.getAddress()));
        this.internal = internal;
        this.scheme = scheme.name();
    }

    public String ip() {
        return ip.toString();
    }

    public boolean isInternal() {
        return internal;
    }

    /** Adds this hop to a request's headers, and returns its host as routes name it. */
    public String forward(HttpHeaders headers) {
        remember(headers.get(HttpHeaderNames.HOST));
        headers.set(PROXY_REQUEST, ACTIVATOR);
        if (headers.contains(FORWARDED_FOR)
                || headers.contains(FORWARDED_PROTO)
                || headers.contains(FORWARDED_HOST)
                || headers.contains(FORWARDED)) {
            extend(headers);
        } else {
            headers.add(FORWARDED_FOR, ip)
                    .add(FORWARDED_HOST, forwardedHost)
                    .add(FORWARDED_PROTO, scheme)
                    .add(FORWARDED, forwarded);
        }
        return host;
    }

    /** Another proxy is in front. What it said stays, and this hop comes after it. */
    private void extend(HttpHeaders headers) {
        List<String> clients = new ArrayList<>(headers.getAll(FORWARDED_FOR));
        clients.add(ip());
        String chain = String.join(", ", clients);
        headers.set(FORWARDED_FOR, chain);
        if (!headers.contains(FORWARDED_HOST)) {
            headers.add(FORWARDED_HOST, forwardedHost);
        }
        if (!headers.contains(FORWARDED_PROTO)) {
            headers.add(FORWARDED_PROTO, scheme);
        }
        List<String> elements = new ArrayList<>(headers.getAll(FORWARDED));
        elements.removeIf(line -> !closesItsQuotes(line));
        if (elements.isEmpty()) {
            for (String client : chain.split(",")) {
                elements.add(
                        elements.isEmpty()
                                ? element(client.strip(), headers.get(FORWARDED_HOST), headers.get(FORWARDED_PROTO))
                                : node(client.strip()));
            }
        } else {
            elements.add(node(ip()));
        }
        headers.set(FORWARDED, String.join(", ", elements));
    }

    /** An open quote would swallow what is appended. Parsers differ on a backslash outside quotes, so that fails too. */
    private static boolean closesItsQuotes(String line) {
        boolean quoted = false;
        boolean escaped = false;
        for (int i = 0; i < line.length(); i++) {
            char next = line.charAt(i);
            if (next == '\\' && !quoted) {
                return false;
            }
            quoted ^= next == '"' && !escaped;
            escaped = next == '\\' && !escaped;
        }
        return !quoted;
    }

    private void remember(String next) {
        if (next.equals(authority)) {
            return;
        }
        authority = next;
        int colon = next.lastIndexOf(':');
        String name = colon > next.lastIndexOf(']') ? next.substring(0, colon) : next;
        host = (name.endsWith(".") ? name.substring(0, name.length() - 1) : name).toLowerCase(Locale.ROOT);
        forwardedHost = new AsciiString(next);
        forwarded = new AsciiString(element(ip(), next, scheme.toString()));
    }

    private static String element(String client, String host, String proto) {
        return node(client) + ";host=" + value(host) + ";proto=" + value(proto);
    }

    private static String node(String client) {
        return "for="
                + value(NetUtil.isValidIpV6Address(client) && !client.startsWith("[") ? "[" + client + "]" : client);
    }

    /** RFC 7239, 4: a token, or a quoted string. */
    private static String value(String text) {
        return !text.isEmpty() && HttpHeaderValidationUtil.validateToken(text) < 0
                ? text
                : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
