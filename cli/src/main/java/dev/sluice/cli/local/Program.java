package dev.sluice.cli.local;

import java.util.List;
import java.util.Map;

/**
 * What it takes to start a child, and to start it again.
 *
 * @param environment added to the launcher's; secrets travel here, where other users can't see them
 * @param ports by purpose, for people and tests
 */
record Program(
        String name, Tier tier, List<String> command, Map<String, String> environment, Map<String, Integer> ports) {
    @Override
    public String toString() {
        return name;
    }
}
