package dev.sluice.gateway.cluster.knative;

import java.util.Set;

/** The labels and annotations that tie Knative's objects together. */
final class Keys {
    private static final String SERVING = KnativeObject.GROUP + "/";

    static final String CREATOR = SERVING + "creator";
    static final String LAST_MODIFIER = SERVING + "lastModifier";
    static final String SERVICE = SERVING + "service";
    static final String SERVICE_UID = SERVING + "serviceUID";
    static final String CONFIGURATION = SERVING + "configuration";
    static final String CONFIGURATION_UID = SERVING + "configurationUID";
    static final String GENERATION = SERVING + "configurationGeneration";
    static final String ROUTE = SERVING + "route";
    static final String ROUTES = SERVING + "routes";
    static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    /** On a Revision: the uid that its pods carry, so that they outlive a lost database. */
    static final String UID = "sluice.dev/uid";

    static final Set<String> OWN_LABELS =
            Set.of(SERVICE, SERVICE_UID, CONFIGURATION, CONFIGURATION_UID, GENERATION, SERVING + "routingState", ROUTE);
    static final Set<String> OWN_ANNOTATIONS = Set.of(
            CREATOR,
            LAST_MODIFIER,
            ROUTES,
            LAST_APPLIED,
            UID,
            SERVING + "routingStateModified",
            SERVING + "lastPinned");

    private Keys() {}
}
