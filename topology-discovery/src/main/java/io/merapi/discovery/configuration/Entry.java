package io.merapi.discovery.configuration;

import io.merapi.discovery.graph.Source;
import java.time.Duration;

/** One enabled source. */
public record Entry(Source source, Duration interval, Settings settings) {}
