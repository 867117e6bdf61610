package io.merapi.cli.report;

import io.merapi.cli.simulation.Outcome;

/** An outcome, and the name of the scheduler or configuration that had it. */
public record Result(String scheduler, Outcome outcome) {}
