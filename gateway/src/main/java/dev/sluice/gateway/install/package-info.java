/** Small programs that the Helm chart runs from the gateway's image, so that it needs no other. */
package dev.sluice.gateway.install;
