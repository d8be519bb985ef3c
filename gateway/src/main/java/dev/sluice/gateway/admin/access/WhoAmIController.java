package dev.sluice.gateway.admin.access;

import java.util.List;
import java.util.Locale;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tells a caller what their token allows. */
@RestController
class WhoAmIController {
    record Identity(String name, String role, List<String> namespaces) {}

    @GetMapping("/api/v1/whoami")
    Identity whoami(Caller caller) {
        return new Identity(caller.name(), caller.role().name().toLowerCase(Locale.ROOT), caller.namespaces());
    }
}
