package dev.sluice.cli.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** HTTP to the admin door. It uses the JDK's older client, since the newer takes longer to load than a command runs. */
final class Door {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int READ_MILLIS = 60_000;
    private static final int LARGEST_ANSWER = 256 << 20;
    private static final int TRIES_WHILE_UNAVAILABLE = 3;

    private final Endpoint endpoint;
    private final @Nullable SSLSocketFactory tls;

    record Answer(int status, String body, Function<String, @Nullable String> headers) {}

    Door(Endpoint endpoint) {
        Path caFile = endpoint.caFile();
        this.endpoint = endpoint;
        this.tls = caFile == null ? null : PrivateCa.sockets(caFile);
    }

    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    JsonNode get(String path) {
        return json("GET", path, new byte[0]);
    }

    JsonNode json(String method, String path, byte[] body) {
        Answer answer = call(method, path, body);
        try {
            JsonNode json = JsonMapper.shared().readTree(answer.body());
            if (!json.has("items") && !json.has("metadata")) {
                throw ApiFailure.unreadable(endpoint.url(), answer.status(), null);
            }
            return json;
        } catch (JacksonException e) {
            throw ApiFailure.unreadable(endpoint.url(), answer.status(), e);
        }
    }

    /** A 503 is short where a leader changes, and should not fail a deploy: what has a body can be sent again. */
    Answer call(String method, String path, byte[] body) {
        Answer answer = send(method, path, body);
        for (int tries = 1; answer.status() == 503 && tries < TRIES_WHILE_UNAVAILABLE && body.length > 0; tries++) {
            LockSupport.parkNanos(Duration.ofSeconds(2L * tries).toNanos());
            answer = send(method, path, body);
        }
        if (answer.status() / 100 != 2) {
            throw ApiFailure.refused(endpoint, answer.status(), answer.body());
        }
        return answer;
    }

    private Answer send(String method, String path, byte[] body) {
        try {
            HttpURLConnection http = open(method, path);
            if (method.equals("POST") || method.equals("PUT")) {
                http.setRequestProperty("Content-Type", "application/yaml");
                http.setDoOutput(true);
                try (OutputStream out = http.getOutputStream()) {
                    out.write(body);
                }
            }
            int status = http.getResponseCode();
            try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
                byte[] content = in == null ? new byte[0] : in.readNBytes(LARGEST_ANSWER);
                if (status < 400 && content.length < http.getContentLengthLong()) {
                    throw new EOFException("the answer was cut short");
                }
                return new Answer(status, new String(content, UTF_8), http::getHeaderField);
            }
        } catch (IOException e) {
            throw ApiFailure.unanswered(endpoint.url(), !method.equals("GET") && !path.contains("dryRun=true"), e);
        }
    }

    private HttpURLConnection open(String method, String path) throws IOException {
        var http = (HttpURLConnection)
                URI.create(endpoint.url() + "/api/v1" + path).toURL().openConnection();
        if (tls != null && http instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(tls);
        }
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout(CONNECT_MILLIS);
        http.setReadTimeout(READ_MILLIS);
        http.setRequestMethod(method);
        http.setRequestProperty("Authorization", "Bearer " + endpoint.token());
        http.setRequestProperty("Accept", "application/json, */*;q=0.5");
        return http;
    }
}
