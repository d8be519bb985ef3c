package dev.sluice.gateway.admin.access;

import dev.sluice.contract.access.Grant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.authority.AuthorityUtils;

/**
 * Someone who showed a valid token.
 *
 * @param digest stands for that token, so that {@link Tokens} can tell when it is revoked
 */
public record Caller(Grant grant, String digest) implements Authentication {
    public String name() {
        return grant.name();
    }

    public Grant.Level role() {
        return grant.role();
    }

    public List<String> namespaces() {
        return grant.namespaces();
    }

    public boolean mayRead(String namespace) {
        return grant.mayRead(namespace);
    }

    public boolean mayDeploy(String namespace) {
        return grant.mayDeploy(namespace);
    }

    /** Makes a call to a neighbour this caller's: the neighbour then refuses, filters and redacts for them. */
    public void identify(HttpHeaders headers) {
        grant.writeTo(headers);
    }

    @Override
    public String getName() {
        return name();
    }

    @Override
    public Grant getPrincipal() {
        return grant;
    }

    @Override
    public List<GrantedAuthority> getAuthorities() {
        return AuthorityUtils.createAuthorityList("ROLE_" + role());
    }

    @Override
    public @Nullable Object getCredentials() {
        return null;
    }

    @Override
    public @Nullable Object getDetails() {
        return null;
    }

    @Override
    public boolean isAuthenticated() {
        return true;
    }

    @Override
    public void setAuthenticated(boolean authenticated) {
        throw new IllegalArgumentException("A caller is valid until its token is revoked");
    }

    @Override
    public String toString() {
        return grant.toString();
    }
}
