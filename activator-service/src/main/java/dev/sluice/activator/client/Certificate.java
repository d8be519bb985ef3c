package dev.sluice.activator.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.http2.Http2SecurityUtil;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.pem.PemContent;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/** The TLS listener's certificate, as its two PEM files have it now. Open connections keep the one they began with. */
public final class Certificate {
    private static final Logger log = LoggerFactory.getLogger(Certificate.class);
    private static final ApplicationProtocolConfig ALPN = new ApplicationProtocolConfig(
            ApplicationProtocolConfig.Protocol.ALPN,
            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
            ApplicationProtocolNames.HTTP_2,
            ApplicationProtocolNames.HTTP_1_1);

    private final Path chainFile;
    private final Path keyFile;
    private volatile Loaded loaded;
    private volatile String trouble = "";

    private record Loaded(List<String> texts, SslContext context, Instant expiry) {}

    public Certificate(Path chainFile, Path keyFile) {
        this.chainFile = chainFile;
        this.keyFile = keyFile;
        try {
            loaded = load(texts());
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            throw new IllegalArgumentException(complaint(e), e);
        }
    }

    /** By content and not by file events, which Kubernetes' swap of a link in a mounted Secret doesn't cause. */
    public Disposable follow() {
        return Schedulers.boundedElastic().schedulePeriodically(this::reload, 1, 1, SECONDS);
    }

    public Instant expiry() {
        return loaded.expiry();
    }

    /** The files have changed to something that can't be used. */
    public boolean isStale() {
        return !trouble.isEmpty();
    }

    SslHandler newHandler(ByteBufAllocator allocator) {
        SslHandler handler = loaded.context().newHandler(allocator);
        // The time for a request's head covers the handshake.
        handler.setHandshakeTimeoutMillis(0);
        return handler;
    }

    private void reload() {
        try {
            List<String> texts = texts();
            if (!texts.equals(loaded.texts())) {
                loaded = load(texts);
                log.info("Serving a new certificate, valid until {}", expiry());
            }
            trouble = "";
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            if (!complaint(e).equals(trouble)) {
                log.warn("{}. The last good certificate serves on", complaint(e));
            }
            trouble = complaint(e);
        }
    }

    private List<String> texts() throws IOException {
        return List.of(Files.readString(chainFile, ISO_8859_1), Files.readString(keyFile, ISO_8859_1));
    }

    private String complaint(Exception cause) {
        return "Can't use the certificate " + chainFile + " with the key " + keyFile + ": " + cause;
    }

    private static Loaded load(List<String> texts) throws IOException, GeneralSecurityException {
        List<X509Certificate> chain =
                requireNonNull(PemContent.of(texts.get(0))).getCertificates();
        PrivateKey key =
                requireNonNull(requireNonNull(PemContent.of(texts.get(1))).getPrivateKey());
        checkPair(chain.get(0), key);
        SslContext context = SslContextBuilder.forServer(key, chain)
                .protocols("TLSv1.3", "TLSv1.2")
                .ciphers(Http2SecurityUtil.CIPHERS, SupportedCipherSuiteFilter.INSTANCE)
                .applicationProtocolConfig(ALPN)
                .build();
        return new Loaded(texts, context, chain.get(0).getNotAfter().toInstant());
    }

    /** Two files don't change at the same instant, and half of a renewal would fail every handshake. */
    private static void checkPair(X509Certificate certificate, PrivateKey key) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        signature.update(certificate.getEncoded());
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        signature.update(certificate.getEncoded());
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("the key is not that of the first certificate");
        }
    }
}
