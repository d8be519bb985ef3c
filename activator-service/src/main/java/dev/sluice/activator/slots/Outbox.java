package dev.sluice.activator.slots;

/** Carries messages to other activators, in order. Where any are lost, the link is later reported as restored. */
public interface Outbox {
    /** False if the message is certain not to arrive. */
    boolean send(String peer, SlotMessage message);
}
