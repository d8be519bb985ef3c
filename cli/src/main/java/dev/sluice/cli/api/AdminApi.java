package dev.sluice.cli.api;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The gateway's admin door. */
public final class AdminApi {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI url;
    private final String token;

    public AdminApi(URI url, String token) {
        this.url = url;
        this.token = token;
    }

    public List<Service> apply(Manifest manifest) throws IOException, InterruptedException {
        HttpRequest.Builder request = request("/api/v1/apply")
                .header("Content-Type", manifest.mediaType())
                .POST(manifest.body());
        return send(request, manifest + " was not applied")
                .path("items")
                .valueStream()
                .map(Service::new)
                .toList();
    }

    public Service refresh(Service service) throws IOException, InterruptedException {
        String path = "/api/v1/namespaces/" + service.namespace() + "/services/" + service.name();
        return new Service(send(request(path), "can't read " + service.name()));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(url.resolve(path))
                .timeout(Duration.ofSeconds(60))
                .header("Authorization", "Bearer " + token)
                .header("Accept", "application/json");
    }

    private JsonNode send(HttpRequest.Builder request, String otherwise) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request.build(), BodyHandlers.ofString());
        if (response.statusCode() >= 300) {
            String why = Problem.explain(response.statusCode(), response.body());
            throw new Failure(otherwise + ":\n" + why.indent(2).stripTrailing());
        }
        return JsonMapper.shared().readTree(response.body());
    }
}
