package dev.sluice.gateway;

import dev.sluice.contract.link.LinkConfiguration;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Import;

/** Where the outside meets the control plane: people through {@code admin}, pods through {@code cluster}. */
@SpringBootApplication(proxyBeanMethods = false)
@Import(LinkConfiguration.class)
public class GatewayApplication {
    public static void main(String[] args) {
        SpringApplication.run(GatewayApplication.class, args);
    }
}
