package dev.sluice.rollout.api;

import java.io.IOException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves the description of the whole public API, the other services' paths included. */
@RestController
class OpenApiController {
    private final byte[] document;

    OpenApiController() throws IOException {
        this.document = new ClassPathResource("openapi.yaml").getContentAsByteArray();
    }

    @GetMapping("/api/v1/openapi.yaml")
    ResponseEntity<byte[]> document() {
        return ResponseEntity.ok().contentType(MediaType.APPLICATION_YAML).body(document);
    }
}
