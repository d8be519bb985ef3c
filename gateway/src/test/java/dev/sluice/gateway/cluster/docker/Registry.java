package dev.sluice.gateway.cluster.docker;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import tools.jackson.databind.json.JsonMapper;

/** As much of a registry as an engine needs to pull from it. Engines trust one on loopback without TLS. */
final class Registry implements AutoCloseable {
    private static final String TYPE = "application/vnd.docker.";
    private static final Map<String, String> LABELS =
            Map.of("com.docker.compose.project", "sluice", Instance.POD_UID, "another");

    private final Map<String, byte[]> files = new ConcurrentHashMap<>(Map.of("/v2/", new byte[] {'{', '}'}));
    private final DisposableServer server =
            HttpServer.create().host("127.0.0.1").handle(this::serve).bindNow();

    String repository() {
        return "127.0.0.1:" + server.port() + "/my--shop";
    }

    /** Points the tag at an image that only sleeps, and returns its digest. */
    String push(String tag, String version) {
        String architecture = System.getProperty("os.arch").replace("aarch64", "arm64");
        byte[] layer = PauseImage.layer(architecture);
        byte[] config = json(Map.of(
                "os",
                "linux",
                "architecture",
                architecture,
                "config",
                Map.of("Cmd", List.of(PauseImage.PROGRAM, version), "StopSignal", "SIGKILL", "Labels", LABELS),
                "rootfs",
                Map.of("type", "layers", "diff_ids", List.of(digest(layer)))));
        byte[] manifest = json(Map.of(
                "schemaVersion",
                2,
                "mediaType",
                TYPE + "distribution.manifest.v2+json",
                "config",
                blob("container.image.v1+json", config),
                "layers",
                List.of(blob("image.rootfs.diff.tar", layer))));
        files.put("/v2/my--shop/manifests/" + tag, manifest);
        files.put("/v2/my--shop/manifests/" + digest(manifest), manifest);
        return digest(manifest);
    }

    @Override
    public void close() {
        server.disposeNow();
    }

    private Map<String, Object> blob(String type, byte[] content) {
        files.put("/v2/my--shop/blobs/" + digest(content), content);
        return Map.of("mediaType", TYPE + type, "size", content.length, "digest", digest(content));
    }

    private Mono<Void> serve(HttpServerRequest request, HttpServerResponse response) {
        byte[] file = files.get(request.uri());
        return file == null || !request.method().name().equals("GET")
                ? response.sendNotFound()
                : response.header("Content-Type", TYPE + "distribution.manifest.v2+json")
                        .sendByteArray(Mono.just(file))
                        .then();
    }

    private static byte[] json(Object value) {
        return JsonMapper.shared().writeValueAsBytes(value);
    }

    private static String digest(byte[] content) {
        return "sha256:" + Hashing.sha256().hashBytes(content);
    }
}
