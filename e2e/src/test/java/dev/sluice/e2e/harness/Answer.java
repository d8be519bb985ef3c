package dev.sluice.e2e.harness;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What came of one request: a response, or a failure of the connection. */
public final class Answer {
    private static final HttpClient HTTP = newClient();

    private final HttpRequest request;
    private final HttpResponse<String> response;
    private final Throwable failure;
    private final Duration took;

    private Answer(HttpRequest request, HttpResponse<String> response, Throwable failure, long sentAt) {
        this.took = Duration.ofNanos(System.nanoTime() - sentAt);
        this.request = request;
        this.response = response;
        this.failure = failure;
    }

    public static HttpRequest.Builder request(int port, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    public static CompletableFuture<Answer> later(HttpRequest.Builder builder) {
        return later(HTTP, builder);
    }

    /** A client with connections of its own. */
    public static HttpClient newClient() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    public static CompletableFuture<Answer> later(HttpClient client, HttpRequest.Builder builder) {
        HttpRequest request = builder.timeout(Patience.LIMIT).build();
        long sentAt = System.nanoTime();
        return client.sendAsync(request, BodyHandlers.ofString())
                .handle((response, failure) -> new Answer(request, response, failure, sentAt));
    }

    public static Answer to(HttpRequest.Builder request) {
        return later(request).join();
    }

    /** 0 if there was no response. */
    public int status() {
        return response == null ? 0 : response.statusCode();
    }

    public boolean isOk() {
        return status() / 100 == 2;
    }

    public Answer ok() {
        if (!isOk()) {
            throw new AssertionError(toString());
        }
        return this;
    }

    public String text() {
        return response == null ? "" : response.body().strip();
    }

    public JsonNode json() {
        return JsonMapper.shared().readTree(text());
    }

    public String header(String name) {
        return response == null ? "" : response.headers().firstValue(name).orElse("");
    }

    /** A header of the request. */
    public String sent(String name) {
        return request.headers().firstValue(name).orElse("");
    }

    public Duration took() {
        return took;
    }

    public String revision() {
        return header("X-Revision");
    }

    public String pod() {
        return header("X-Pod");
    }

    /** How many requests the pod had when this one came, this one included. */
    public int inFlight() {
        return Integer.parseInt(header("X-In-Flight"));
    }

    @Override
    public String toString() {
        return request + " -> " + (response == null ? failure : status() + " " + text());
    }
}
