package dev.sluice.autoscaler.scale;

import dev.sluice.contract.plan.Scaling;

/**
 * How many parked pods a revision should have. They get only the room that running pods leave.
 *
 * @param because why that is fewer than its annotation asks for; empty if it isn't
 */
public record StandbyDecision(int pods, String because) {
    /**
     * What a revision's pods may take up, running and parked together.
     *
     * @param budget its part of a rollout's
     * @param contested another revision of the service can't get the pods that it needs
     */
    public record Room(int budget, boolean contested) {}

    /** {@code running} is the larger of the pods that are wanted and those that there are. */
    public static StandbyDecision of(Scaling scaling, boolean routed, int running, Room room) {
        int maxScale = scaling.maxScale() > 0 ? scaling.maxScale() : Integer.MAX_VALUE;
        return new StandbyDecision(scaling.standby(), "")
                .atMost(routed ? Integer.MAX_VALUE : 0, "no traffic is routed to this revision")
                .atMost(room.contested() ? 0 : Integer.MAX_VALUE, "another revision's pods find no room")
                .atMost(maxScale - running, "max-scale counts them too")
                .atMost(room.budget() - running, "a rollout needs the room (sluice.dev/max-surge)");
    }

    public StandbyDecision atMost(int ceiling, String why) {
        return Math.max(0, ceiling) < pods ? new StandbyDecision(Math.max(0, ceiling), why) : this;
    }

    /** For a person: "1 of 2 standby pods parked: max-scale counts them too". */
    public String sentence(int parked, int asked) {
        return parked + " of " + asked + (asked == 1 ? " standby pod" : " standby pods") + " parked"
                + (because.isEmpty() ? "" : ": " + because);
    }
}
