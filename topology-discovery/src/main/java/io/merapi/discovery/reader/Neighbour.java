package io.merapi.discovery.reader;

/**
 * The device at the other end of a cable, by LLDP. What it did not say is empty.
 *
 * @param station whether it calls itself an end station, and neither a bridge nor a router
 * @param slow whether the link is known to run at 1 Gb/s or less
 */
public record Neighbour(
    String localPort,
    String chassisId,
    String systemName,
    String remotePort,
    boolean station,
    boolean slow) {}
