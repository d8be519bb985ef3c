package dev.sluice.gateway.admin.dashboard;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaTypeFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.util.DigestUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Scripts and styles, from the gateway's own jars. Their dates are the same in every build, so tags tell them apart. */
@RestController
class Assets {
    private static final String WEBJARS = "classpath*:META-INF/resources/webjars/";
    private static final Map<String, String> LIBRARIES = Map.of(
            "htmx.js", WEBJARS + "htmx.org/*/dist/htmx.min.js",
            "uplot.js", WEBJARS + "uplot/*/dist/uPlot.iife.min.js",
            "uplot.css", WEBJARS + "uplot/*/dist/uPlot.min.css");

    private final Map<String, ResponseEntity<byte[]>> read = new ConcurrentHashMap<>();

    @GetMapping("/ui/assets/{file:[a-z-]+\\.[a-z]+}")
    Mono<ResponseEntity<byte[]>> asset(@PathVariable String file) {
        return Mono.fromCallable(() -> read.computeIfAbsent(file, Assets::read))
                .subscribeOn(Schedulers.boundedElastic());
    }

    private static ResponseEntity<byte[]> read(String file) {
        try {
            Resource[] found = new PathMatchingResourcePatternResolver(Assets.class.getClassLoader())
                    .getResources(LIBRARIES.getOrDefault(file, "classpath*:dashboard/" + file));
            if (found.length == 0) {
                throw new ResponseStatusException(HttpStatus.NOT_FOUND, "The dashboard has no such file.");
            }
            byte[] content = found[0].getContentAsByteArray();
            return ResponseEntity.ok()
                    .contentType(MediaTypeFactory.getMediaType(file).orElseThrow())
                    .cacheControl(CacheControl.noCache())
                    .eTag(DigestUtils.md5DigestAsHex(content))
                    .body(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
