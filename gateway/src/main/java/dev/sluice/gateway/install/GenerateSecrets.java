package dev.sluice.gateway.install;

import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes the Secrets that are missing, given as {@code NAME=KEY,KEY}. It may create Secrets, but read none. */
public final class GenerateSecrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private GenerateSecrets() {}

    public static void main(String[] secrets) {
        ClientLog.quieten();
        try (KubernetesClient client = new KubernetesClientBuilder().build()) {
            for (String secret : secrets) {
                String[] nameAndKeys = secret.split("=");
                boolean made = create(client, nameAndKeys[0], nameAndKeys[1].split(","));
                System.out.println((made ? "Generated" : "Kept") + " the Secret " + nameAndKeys[0]);
            }
        }
    }

    private static boolean create(KubernetesClient client, String name, String[] keys) {
        var secret = new SecretBuilder()
                .withNewMetadata()
                .withName(name)
                .addToLabels("app.kubernetes.io/name", "sluice")
                .endMetadata();
        for (String key : keys) {
            secret.addToStringData(key, randomText());
        }
        try {
            client.resource(secret.build()).create();
            return true;
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
                return false;
            }
            throw e;
        }
    }

    private static String randomText() {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
